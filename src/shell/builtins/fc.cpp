#include <algorithm>
#include <cerrno>
#include <cstdlib>

#include "shell/builtins/all.hpp"
#include "shell/builtins/script_history.hpp"
#include "shell/builtins/support.hpp"
#include "shell/state/history.hpp"
#include "sys/error.hpp"

namespace spry::builtins {
namespace {

using state::History;

struct Request {
  bool lists = false;
  bool omits_numbers = false;
  bool reverses = false;
  bool repeats = false;
  std::string editor;
  Arguments operands;
};

struct Range {
  std::int64_t from;
  std::int64_t to;
};

/// A file for the editor, which is removed afterwards.
class ScratchFile {
 public:
  explicit ScratchFile(std::string_view folder)
      : path_(concatenate({folder.starts_with('/') ? folder : "/tmp", "/spry-fc.XXXXXX"})) {}
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ~ScratchFile() {
    if (owner_ == getpid()) unlink(path_.c_str());
  }

  const std::string& path() const { return path_; }

  /// Like `read_back`, returns 0 or an errno value.
  int create(std::string_view text) {
    const sys::Descriptor file(mkostemp(path_.data(), O_CLOEXEC));
    if (!file) return errno;
    owner_ = getpid();
    const ssize_t written = write(file.get(), text.data(), text.size());
    if (written < 0) return errno;
    return static_cast<std::size_t>(written) == text.size() ? 0 : ENOSPC;
  }

  int read_back(std::string& text) const {
    const sys::Descriptor file(open(path_.c_str(), O_RDONLY | O_CLOEXEC));
    if (!file) return errno;
    text.clear();
    for (char block[512];;) {
      const ssize_t got = read(file.get(), block, sizeof block);
      if (got <= 0) return got == 0 ? 0 : errno;
      text.append(block, static_cast<std::size_t>(got));
    }
  }

 private:
  std::string path_;
  pid_t owner_ = 0;
};

std::optional<Request> parse_request(Context& context, Arguments arguments) {
  // A negative number is an operand, though it looks like an option.
  std::size_t end = 1;
  while (end < arguments.size() && !parse_decimal(arguments[end])) ++end;
  OptionReader options(context, arguments.first(end), "e:lnrs");
  Request request;
  while (const char letter = options.next()) {
    request.lists |= letter == 'l';
    request.omits_numbers |= letter == 'n';
    request.reverses |= letter == 'r';
    request.repeats |= letter == 's' || (letter == 'e' && options.value() == "-");
    if (letter == 'e') request.editor = options.value();
  }
  if (options.failed()) return std::nullopt;
  request.operands = arguments.subspan(end - options.operands().size());
  return request;
}

/// Empty, after a report, if no command starts with the text.
std::optional<std::int64_t> find_command(Context& context, const History& history,
                                         std::string_view text) {
  const std::int64_t first = history.first();
  const std::int64_t last = history.last_finished();
  if (const auto number = parse_decimal(text)) {
    return std::clamp(*number <= 0 ? last + 1 + *number : *number, first, last);
  }
  for (std::int64_t number = last; number >= first; --number) {
    if (history[number].starts_with(text)) return number;
  }
  context.complain({text, ": no such command in the history"});
  return std::nullopt;
}

std::optional<Range> find_range(Context& context, const History& history, const Request& request) {
  const Arguments operands = request.operands;
  std::string_view first = request.lists ? "-16" : "-1";
  if (!operands.empty()) first = operands[0];
  std::string_view last = request.lists ? "-1" : first;
  if (operands.size() > 1) last = operands[1];
  const auto from = find_command(context, history, first);
  const auto to = from ? find_command(context, history, last) : std::nullopt;
  if (!to) return std::nullopt;
  return request.reverses ? Range{*to, *from} : Range{*from, *to};
}

std::string text_of(const History& history, Range range, const Request& request) {
  std::string text;
  for (std::int64_t number = range.from;; number += range.from < range.to ? 1 : -1) {
    if (request.lists)
      text += concatenate({request.omits_numbers ? "" : Decimal(number).view(), "\t"});
    for (const char c : history[number]) {
      text += c;
      if (c == '\n' && request.lists) text += '\t';
    }
    text += '\n';
    if (number == range.to) return text;
  }
}

Result run_again(Context& context, History& history, const std::string& text) {
  if (context.state.subshell_depth() == 0) {
    history.drop_running();
    history.add(text);
  }
  context.io.write(STDERR_FILENO, text);
  return context.evaluator.evaluate(text);
}

Result edit(Context& context, History& history, std::string editor, std::string text) {
  state::Variables& variables = context.state.variables;
  if (editor.empty()) editor = variables.get("FCEDIT").value_or("");
  if (editor.empty()) editor = "ed";
  ScratchFile file(variables.get("TMPDIR").value_or(""));
  int error = file.create(text);
  if (error == 0) {
    const Result result =
        context.evaluator.evaluate(concatenate({editor, " ", shell_quoted(file.path())}));
    if (result.status != 0 || result.flow != state::Flow::next) return result;
    context.name = "fc";
    error = file.read_back(text);
  }
  if (error != 0) return fail(context, {file.path(), ": ", sys::error_text(error)});
  return run_again(context, history, text);
}

void substitute(std::string& text, std::string_view change) {
  const std::size_t equals = change.find('=');
  const std::size_t place = text.find(change.substr(0, equals));
  if (place != std::string::npos) text.replace(place, equals, change.substr(equals + 1));
}

}  // namespace

Result run_fc(Context& context, Arguments arguments) {
  auto request = parse_request(context, arguments);
  if (!request) return state::status_error;
  History* const history = context.state.history;
  if (history == nullptr)
    return fail(context, {"there is no history, since the shell is not prompting"});
  Arguments& operands = request->operands;
  std::string_view change;
  if (request->repeats && !operands.empty() && operands[0].find('=') != std::string_view::npos) {
    change = std::exchange(operands, operands.subspan(1))[0];
  }
  if (operands.size() > (request->repeats ? 1 : 2)) return fail(context, {"too many arguments"});
  if (history->last_finished() < history->first()) {
    return request->lists ? 0 : fail(context, {"the history is empty"});
  }
  const auto range = find_range(context, *history, *request);
  if (!range) return 1;
  std::string text = text_of(*history, *range, *request);
  if (request->lists) {
    context.out.append(text);
    return 0;
  }
  if (!request->repeats) return edit(context, *history, request->editor, std::move(text));
  if (!change.empty()) substitute(text, change);
  return run_again(context, *history, text);
}

Result run_history(Context& context, Arguments arguments) {
  if (context.state.history == nullptr) return run_script_history(context, arguments);
  const auto count = arguments.size() == 2 ? parse_decimal(arguments[1]) : INT32_MAX;
  if (arguments.size() > 2 || !count || *count < 0) {
    return fail(context, {"usage: history [COUNT]; fc can do more"});
  }
  const History& history = *context.state.history;
  const Range range = {std::max(history.first(), history.last() - *count + 1), history.last()};
  Request request;
  request.lists = true;
  if (range.from <= range.to) context.out.append(text_of(history, range, request));
  return 0;
}

}  // namespace spry::builtins
