// pushd, popd and dirs. Places in the stack count from the working directory, which is 0.

#include <algorithm>

#include "shell/builtins/all.hpp"
#include "shell/builtins/help.hpp"
#include "shell/builtins/navigation.hpp"
#include "shell/builtins/support.hpp"

namespace spry::builtins {
namespace {

/// The options of one of the three, among which may be a place, written +N or -N.
struct StackOptions {
  bool has(char letter) const { return letters.find(letter) != std::string::npos; }

  std::string letters;
  std::string_view place;  // As it was written.
  Arguments operands;
};

/// Empty after a report.
std::optional<StackOptions> read_stack_options(Context& context, Arguments arguments,
                                               std::string_view letters) {
  StackOptions options;
  Arguments& rest = options.operands = arguments.subspan(1);
  for (; !rest.empty() && (rest[0].starts_with('-') || rest[0].starts_with('+'));
       rest = rest.subspan(1)) {
    const std::string_view word = rest[0];
    if (word == "--" || (word == "-" && context.name == "pushd")) break;
    if (word.size() == 2 && word[0] == '-' && letters.find(word[1]) != std::string_view::npos) {
      options.letters += word[1];
    } else if (parse_padded(word.substr(1))) {
      options.place = word;
    } else {
      word == "--help" ? show_help(context) : fail_with_usage(context, {word, ": invalid number"});
      return std::nullopt;
    }
  }
  if (context.name == "pushd" || rest.empty() || rest[0] == "--") return options;
  fail_with_usage(context,
                  {rest[0], context.name == "dirs" ? ": invalid option" : ": invalid argument"});
  return std::nullopt;
}

/// Empty, after a report that names `shown`, if the stack has no such place.
std::optional<std::size_t> find_place(Context& context, std::string_view word,
                                      std::string_view shown) {
  const std::size_t last = context.state.directory_stack.paths().size();
  const auto number = static_cast<std::size_t>(parse_padded(word.substr(1)).value_or(0));
  if (number <= last) return word[0] == '+' ? number : last - number;
  if (last == 0) {
    context.complain({"directory stack empty"});
  } else {
    context.complain({shown, ": directory stack index out of range"});
  }
  return std::nullopt;
}

void print_place(Context& context, std::size_t place, const StackOptions& options) {
  std::string path =
      place == 0 ? current_path(context) : context.state.directory_stack.paths()[place - 1];
  const std::string_view home = context.state.variables.get("HOME").value_or("");
  if (!options.has('l') && home.size() > 1 && (path + '/').starts_with(concatenate({home, "/"}))) {
    path.replace(0, home.size(), "~");
  }
  if (options.has('v'))
    print(context, {place < 10 ? " " : "", Decimal(static_cast<std::int64_t>(place)), "  "});
  context.out.append(path);
}

int print_stack(Context& context, const StackOptions& options = {}) {
  const std::size_t last = context.state.directory_stack.paths().size();
  for (std::size_t place = 0; place <= last; ++place) {
    print_place(context, place, options);
    context.out.push_back(place == last || options.has('p') || options.has('v') ? '\n' : ' ');
  }
  return 0;
}

bool go_to(Context& context, const std::string& path) {
  const std::string_view words[] = {"cd", "--", path};
  return run_bash_cd(context, words).status == 0;
}

/// Brings a place to the top. As in bash, the stack stays turned even if that cannot be entered.
int rotate_stack(Context& context, std::size_t place, bool stays) {
  std::vector<std::string>& paths = context.state.directory_stack.edit();
  paths.insert(paths.begin(), current_path(context));
  std::rotate(paths.begin(), paths.begin() + static_cast<std::ptrdiff_t>(place), paths.end());
  const std::string top = std::move(paths.front());
  paths.erase(paths.begin());
  if (stays) return 0;
  return go_to(context, top) ? print_stack(context) : 1;
}

int swap_with_saved(Context& context) {
  std::vector<std::string>& paths = context.state.directory_stack.edit();
  if (paths.empty()) {
    context.complain({"no other directory"});
    return 1;
  }
  return go_to(context, std::exchange(paths[0], current_path(context))) ? print_stack(context) : 1;
}

}  // namespace

Result run_pushd(Context& context, Arguments arguments) {
  if (operands_of(arguments).empty()) return swap_with_saved(context);
  const auto options = read_stack_options(context, arguments, "n");
  if (!options) return state::status_error;
  if (!options->place.empty()) {
    const auto place = find_place(context, options->place, options->place);
    return place ? rotate_stack(context, *place, options->has('n')) : 1;
  }
  // The word before the operands stands in for a command's name.
  const Arguments words = arguments.last(options->operands.size() + 1);
  if (operands_of(words).empty()) return 0;
  std::string saved =
      options->has('n') ? std::string(operands_of(words)[0]) : current_path(context);
  if (!options->has('n') && run_bash_cd(context, words).status != 0) return 1;
  std::vector<std::string>& paths = context.state.directory_stack.edit();
  paths.insert(paths.begin(), std::move(saved));
  return print_stack(context);
}

Result run_popd(Context& context, Arguments arguments) {
  const auto options = read_stack_options(context, arguments, "n");
  if (!options) return state::status_error;
  std::vector<std::string>& paths = context.state.directory_stack.edit();
  const std::string_view word = paths.empty()            ? "+1"
                                : options->place.empty() ? "+0"
                                                         : options->place;
  const auto place = find_place(context, word, word);
  if (!place || (*place == 0 && !options->has('n') && !go_to(context, paths[0]))) return 1;
  paths.erase(paths.begin() + static_cast<std::ptrdiff_t>(std::max<std::size_t>(*place, 1) - 1));
  return print_stack(context);
}

Result run_dirs(Context& context, Arguments arguments) {
  const auto options = read_stack_options(context, arguments, "clpv");
  if (!options) return state::status_error;
  if (options->has('c')) {
    context.state.directory_stack = {};
    return 0;
  }
  if (options->place.empty()) return print_stack(context, *options);
  const auto place = find_place(context, options->place, options->place.substr(1));
  if (!place) return 1;
  print_place(context, *place, *options);
  context.out.push_back('\n');
  return 0;
}

}  // namespace spry::builtins
