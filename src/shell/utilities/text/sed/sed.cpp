#include <string>
#include <vector>

#include "shell/pattern/regex/cache.hpp"
#include "shell/utilities/list.hpp"
#include "shell/utilities/support/options.hpp"
#include "shell/utilities/text/c_locale.hpp"
#include "shell/utilities/text/filter.hpp"
#include "shell/utilities/text/sed/editor.hpp"
#include "shell/utilities/text/sed/in_place.hpp"

namespace spry::utilities {
namespace {

// Generous, since the real sed is no faster on a line than this one.
constexpr std::size_t largest_sed_input = std::size_t{1} << 20;
// The real one may read very little before it quits.
constexpr std::size_t largest_input_to_quit = std::size_t{384} << 10;
// Any line may turn out to be one that only the real one can match.
constexpr std::size_t largest_doubtful_input = std::size_t{8} << 10;
constexpr std::size_t longest_script = std::size_t{64} << 10;
constexpr std::size_t read_block = 4096;

constexpr LongOption long_options[] = {
    {"expression", 'e'},      {"file", 'f'},  {"in-place", 'i'}, {"quiet", 'n'}, {"separate", 's'},
    {"regexp-extended", 'E'}, {"silent", 'n'}};

struct Request {
  void add_fragment(std::string_view text) {
    if (std::exchange(has_script, true)) script += sed_script::fragment_break;
    script += text;
  }

  std::string script;
  regex::Syntax syntax = regex::Syntax::basic;
  std::optional<std::string_view> backup_suffix;  // Set by -i, even without one.
  bool is_separate = false;
  bool has_script = false;
  bool quiet = false;
};

const char* add_script_file(Host& host, std::string_view path, Request& request) {
  if (path == "-") return "script on standard input";
  Input file;
  if (const char* reason = file.load(host, path, longest_script)) return reason;
  if (has_nul(file.bytes())) return "binary script";
  request.add_fragment(file.bytes());
  return nullptr;
}

const char* read_options(Host& host, Options& options, Request& request) {
  for (char letter = options.next(); letter != Options::end; letter = options.next()) {
    switch (letter) {
      case 'n': request.quiet = true; break;
      case 'i': request.backup_suffix = options.value(); [[fallthrough]];
      case 's': request.is_separate = true; break;
      case 'e': request.add_fragment(options.value()); break;
      case 'f':
        if (const char* reason = add_script_file(host, options.value(), request)) return reason;
        break;
      case 'E':
      case 'r':
        // The real sed compiles each fragment as soon as it sees it.
        if (request.has_script) return "-E after a script";
        request.syntax = regex::Syntax::extended;
        break;
      default: return "unknown option";
    }
    if (request.script.size() > longest_script) return "long script";
  }
  return nullptr;
}

/// Leaves unread what follows the place where the script quit.
void stop_after(const sed_script::Edit& edit, Filter& filter) {
  std::size_t start = 0;
  for (const Input& input : filter.inputs()) {
    const bool was_reached = edit.bytes_read >= start;
    const bool keeps_lookahead = was_reached && edit.looked_ahead && !input.is_regular_file();
    const std::size_t size = was_reached ? edit.bytes_read - start : 0;
    filter.stop_reading(input, size + (keeps_lookahead ? 1 : 0), read_block);
    start += input.bytes().size();
  }
}

/// It is less where reading or editing could be in vain.
std::size_t largest_input_for(const sed_script::Script& script) {
  std::size_t largest = largest_sed_input;
  for (const sed_script::Command& command : script.commands) {
    if (command.name == 'q' || command.name == 'Q') largest = largest_input_to_quit;
    const Ref<regex::Regex>& pattern = command.pattern ? command.pattern : command.first.pattern;
    if (command.highest_group > 0 && pattern &&
        pattern->submatches != regex::Submatches::preferred_path) {
      return largest_doubtful_input;
    }
  }
  return largest;
}

/// Whether each input's result is the same as if it were the only one.
bool are_independent(const sed_script::Script& script, std::span<const std::string_view> texts) {
  const auto carries_over = [](const sed_script::Command& command) {
    return std::string_view("hHxqQ").find(command.name) != std::string_view::npos;
  };
  const auto is_ended = [](std::string_view text) { return text.empty() || text.ends_with('\n'); };
  return texts.size() == 1 || (std::ranges::none_of(script.commands, carries_over) &&
                               std::ranges::all_of(texts.first(texts.size() - 1), is_ended));
}

/// Notes in `ends` where the output for each text ends.
sed_script::Edit edit_each(const sed_script::Script& script,
                           std::span<const std::string_view> texts, bool quiet,
                           std::vector<std::size_t>& ends) {
  sed_script::Edit whole;
  if (!are_independent(script, texts)) whole.outcome = decline("one file may affect the next");
  for (std::size_t i = 0; i < texts.size() && whole.outcome.declined == nullptr; ++i) {
    const sed_script::Edit edit = sed_script::edit(script, texts.subspan(i, 1), quiet);
    whole.output.append(edit.output.view());
    whole.outcome = whole.output.size() > largest_output ? decline("large output") : edit.outcome;
    whole.bytes_read += edit.bytes_read;
    whole.looked_ahead = edit.looked_ahead;
    ends.push_back(whole.output.size());
  }
  return whole;
}

Outcome run_script(const sed_script::Script& script, const Request& request, Filter& filter,
                   InPlace* in_place) {
  std::vector<std::string_view> texts;
  for (const Input& input : filter.inputs()) texts.push_back(input.bytes());
  std::vector<std::size_t> ends;
  const sed_script::Edit edit = request.is_separate
                                    ? edit_each(script, texts, request.quiet, ends)
                                    : sed_script::edit(script, texts, request.quiet);
  if (edit.outcome.declined != nullptr) return edit.outcome;
  if (in_place != nullptr) return in_place->replace(edit.output.view(), ends, edit.outcome.status);
  stop_after(edit, filter);
  return filter.finish(edit.output.view(), edit.outcome.status,
                       {.status = 4, .message = "couldn't flush stdout"});
}

}  // namespace

Outcome run_sed(Host& host, Arguments arguments) {
  if (is_posixly_correct(host)) return decline("POSIXLY_CORRECT");
  Options options(host, arguments, "ne:f:Eri::s", long_options);
  Request request;
  if (const char* reason = read_options(host, options, request)) return decline(reason);
  Arguments operands = options.operands();
  if (!request.has_script) {
    if (operands.empty()) return decline("no script");
    request.add_fragment(operands.front());
    operands = operands.subspan(1);
  }

  const Ref<sed_script::Script> script = regex::Cache<sed_script::Script>::instance().get(
      request.script, static_cast<unsigned>(request.syntax),
      [&] { return sed_script::compile(request.script, request.syntax); });
  if (!script) return decline("unsupported script");
  if (!reads_as_c(host, request.script)) return decline("locale");

  Filter filter(host, arguments);
  if (const char* reason = filter.load(operands, largest_input_for(*script)))
    return filter.fail_to_load(reason, {2, "can't read ", "", nullptr});
  for (const Input& input : filter.inputs()) {
    if (has_nul(input.bytes())) return decline("binary input");
    if (!matches_as_c(host, script->traits, input.bytes())) return decline("locale");
  }
  if (!request.backup_suffix) return run_script(*script, request, filter, nullptr);
  InPlace in_place(host, arguments[0], *request.backup_suffix);
  if (const char* reason = in_place.survey(operands)) return decline(reason);
  return run_script(*script, request, filter, &in_place);
}

}  // namespace spry::utilities
