#include <cerrno>

#include "shell/builtins/all.hpp"
#include "shell/builtins/operand_variables.hpp"
#include "shell/builtins/read_fields.hpp"
#include "shell/builtins/support.hpp"
#include "sys/error.hpp"

namespace spry::builtins {
namespace {

template <typename Protection>
bool distribute(Context& context, std::string_view line, const Protection& protection,
                Arguments names) {
  state::Variables& variables = context.state.variables;
  const state::Separators& separators = variables.separators();
  FieldCutter cutter(line, protection);
  std::optional<std::string_view> new_ifs;  // Assigned last, since `separators` points into IFS.
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::string_view field =
        i + 1 < names.size() ? cutter.next(separators) : cutter.remainder(separators);
    if (same_text(names[i], "IFS")) {
      new_ifs = field;
      continue;
    }
    state::Variable* variable = operand_variable(context, names, i);
    if (variable == nullptr) refuse_name(context, names[i]);
    if (variable == nullptr || !assign(context, *variable, field)) return false;
  }
  return !new_ifs || assign(context, variables["IFS"], *new_ifs);
}

struct ReadRequest {
  bool is_raw = false;
  char delimiter = '\n';
  Arguments names;
};

int finish(Context& context, const io::Table::Line& last, bool assigned) {
  if (!assigned) return state::status_error;
  if (last.error == 0 || last.error == EINTR) return last.is_delimited ? 0 : 1;
  return fail(context, {"read error: ", sys::error_text(last.error)});
}

void prompt_for_more(Context& context) {
  if (context.state.options.has(state::Option::interactive) &&
      context.io.is_terminal(STDIN_FILENO)) {
    context.io.write(STDERR_FILENO, context.state.variables.get("PS2").value_or(""));
  }
}

/// For a line with NULs to drop, or backslashes to act on.
[[gnu::noinline]] int read_with_care(Context& context, const ReadRequest& request,
                                     io::Table::Line line) {
  Buffer text;
  Buffer marks;
  for (;; line = context.io.read_line(STDIN_FILENO, request.delimiter)) {
    bool is_escaped = false;
    for (const char c : line.text) {
      if (c == '\0') continue;
      if (c == '\\' && !is_escaped && !request.is_raw) {
        is_escaped = true;
        continue;
      }
      if (!is_escaped || c != '\n') {
        text.push_back(c);
        marks.push_back(static_cast<char>(is_escaped));
      }
      is_escaped = false;
    }
    if (!is_escaped || !line.is_delimited) break;
    if (request.delimiter == '\n') {
      prompt_for_more(context);
    } else if (request.delimiter != '\0') {
      text.push_back(request.delimiter);
      marks.push_back(1);
    }
  }
  const Escapes escapes{text.data(), marks.view()};
  return finish(context, line, distribute(context, text.view(), escapes, request.names));
}

}  // namespace

Result run_read(Context& context, Arguments arguments) {
  OptionReader options(context, arguments, "rd:p:");
  ReadRequest request;
  std::string_view prompt;
  while (const char letter = options.next()) {
    request.is_raw |= letter == 'r';
    if (letter == 'd') request.delimiter = options.value().empty() ? '\0' : options.value()[0];
    if (letter == 'p') prompt = options.value();
  }
  if (options.failed()) return state::status_error;
  request.names = options.operands();
  if (request.names.empty())
    return fail(context, {"a variable's name is needed (REPLY is a bash feature)"});
  if (!prompt.empty() && context.io.is_terminal(STDIN_FILENO)) {
    context.io.write(STDERR_FILENO, prompt);
  }
  const io::Table::Line line = context.io.read_line(STDIN_FILENO, request.delimiter);
  if (holds_nul_or(line.text, request.is_raw ? '\0' : '\\')) {
    return read_with_care(context, request, line);
  }
  return finish(context, line, distribute(context, line.text, NoEscapes(), request.names));
}

}  // namespace spry::builtins
