#include "shell/builtins/script_history.hpp"

#include <fcntl.h>

#include <algorithm>

#include "shell/builtins/support.hpp"

namespace spry::builtins {
namespace {

/// The list is kept in variables that no script can name, so that a subshell's changes are undone.
class ScriptHistory {
 public:
  explicit ScriptHistory(Context& context)
      : context_(context),
        variables_(context.state.variables),
        entries_(variables_["history entries"]),
        unsaved_(variables_["history unsaved"]),
        lines_read_(variables_["history lines read"]) {
    variables_.make_array(entries_);
  }

  void clear() {
    variables_.clear_array(entries_);
    variables_.unset(unsaved_);
  }

  /// Its words become one entry.
  int add_typed(Arguments words) {
    if (words.empty()) return 0;
    std::string entry(words[0]);
    for (const std::string_view word : words.subspan(1)) entry += concatenate({" ", word});
    add(entry);
    variables_.assign(unsaved_, count_in(unsaved_) + 1);
    return 0;
  }

  /// `range` is a number or two, which count from the end if they are negative.
  int remove(std::string_view range) {
    const std::size_t dash = range.find('-', 1);
    const std::int64_t first = index_of(range.substr(0, dash));
    const std::int64_t last = dash == range.npos ? first : index_of(range.substr(dash + 1));
    if (first < 0 || last < first) return refuse({range, ": history position out of range"});
    const std::int64_t old_size = size();
    for (std::int64_t to = first, from = last + 1; to < old_size; ++to, ++from) {
      from < old_size ? variables_.assign_element(entries_, to, state::Element(entry(from)))
                      : variables_.unset_element(entries_, to);
    }
    return 0;
  }

  int list(Arguments operands) {
    const auto count = operands.empty() ? size() : parse_padded(operands[0]);
    if (!count) return refuse({operands[0], ": numeric argument required"});
    if (operands.size() > 1) return refuse({"too many arguments"});
    for (std::int64_t i = start_of_last(*count); i < size(); ++i) {
      const Decimal number(i + 1);
      print_padded(context_, "", 5 - std::min<std::size_t>(number.view().size(), 5));
      print(context_, {number, "  ", entry(i), "\n"});
    }
    return 0;
  }

  int load(const std::string& path, bool only_new) {
    const io::Opened file = context_.io.open(path.c_str(), O_RDONLY);
    Buffer text;
    if (!file.stream || context_.io.read_to_end(*file.stream, text) != 0) return 1;
    const std::int64_t skipped = only_new ? count_in(lines_read_) : 0;
    std::int64_t lines = 0;
    for (std::string_view rest = text.view(); !rest.empty();) {
      const std::string_view line = rest.substr(0, rest.find('\n'));
      rest.remove_prefix(std::min(line.size() + 1, rest.size()));
      if (!line.empty() && ++lines > skipped) add(line.substr(0, line.find('\0')));
    }
    variables_.assign(lines_read_, lines);
    return 0;
  }

  int save(const std::string& path, bool only_new) {
    const std::int64_t start = only_new ? start_of_last(count_in(unsaved_)) : 0;
    if (only_new && start == size()) return 0;
    const mode_t mask = context_.state.umask();
    context_.state.set_umask(mask | S_IRWXG | S_IRWXO);
    io::Opened file =
        context_.io.open(path.c_str(), O_WRONLY | O_CREAT | (only_new ? O_APPEND : O_TRUNC));
    context_.state.set_umask(mask);
    if (!file.stream) return 1;
    const io::RedirectionScope scope(context_.io);
    context_.io.redirect(STDOUT_FILENO, std::move(file.stream));
    for (std::int64_t i = start; i < size(); ++i) print(context_, {entry(i), "\n"});
    if (only_new) {
      variables_.assign(lines_read_, count_in(lines_read_) + size() - start);
      variables_.unset(unsaved_);
    }
    return flush(context_) ? 0 : 1;
  }

 private:
  static std::int64_t count_in(const state::Variable& variable) {
    std::int64_t count = 0;
    return variable.value().integer(count) ? count : 0;
  }

  std::int64_t size() const { return entries_.indexed_array()->last_index() + 1; }
  std::int64_t start_of_last(std::int64_t count) const {
    return size() - std::clamp<std::int64_t>(count, 0, size());
  }

  std::string entry(std::int64_t index) const {
    state::Element::Digits digits;
    return std::string(entries_.indexed_array()->find(index)->text(digits));
  }

  /// Negative if there is no such entry.
  std::int64_t index_of(std::string_view text) const {
    const std::int64_t number = parse_padded(text).value_or(0);
    return number > size() ? -1 : number < 0 ? size() + number : number - 1;
  }

  void add(std::string_view text) {
    variables_.assign_element(entries_, size(), state::Element(text));
  }

  int refuse(io::Pieces pieces) {
    context_.complain(pieces);
    return 1;
  }

  Context& context_;
  state::Variables& variables_;
  state::Variable& entries_;
  state::Variable& unsaved_;
  state::Variable& lines_read_;
};

std::string history_path(state::Variables& variables, Arguments operands) {
  if (!operands.empty()) return std::string(operands[0]);
  if (const auto named = variables.get("HISTFILE")) return std::string(*named);
  return concatenate({variables.get("HOME").value_or("."), "/.history"});
}

}  // namespace

Result run_script_history(Context& context, Arguments arguments) {
  OptionReader options(context, arguments, "acd:nprsw");
  ScriptHistory history(context);
  char action = 0;
  while (const char letter = options.next()) {
    if (letter == 'c') history.clear();
    if (letter != 'c' || action == 0) action = letter;
  }
  if (options.failed()) return state::status_error;
  const Arguments operands = options.operands();
  const std::string path = history_path(context.state.variables, operands);
  switch (action) {
    case 's': return history.add_typed(operands);
    case 'd': return history.remove(options.value());
    case 'n':
    case 'r': return history.load(path, action == 'n');
    case 'a':
    case 'w': return history.save(path, action == 'a');
    case 'p':  // There is no history expansion.
      for (const std::string_view word : operands) print(context, {word, "\n"});
      return 0;
    default: return history.list(operands);
  }
}

}  // namespace spry::builtins
