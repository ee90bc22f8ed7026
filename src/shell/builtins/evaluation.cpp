// eval, exec and the dot.

#include <cerrno>

#include "shell/builtins/all.hpp"
#include "shell/builtins/help.hpp"
#include "shell/builtins/script_search.hpp"
#include "shell/builtins/support.hpp"
#include "sys/error.hpp"

namespace spry::builtins {
namespace {

/// The script's parameters are the caller's again afterwards, unless it has set others at the top.
std::optional<Result> source_with_parameters(Context& context, const char* path, Arguments given) {
  if (given.empty()) return context.evaluator.source(path, given);
  state::State& state = context.state;
  state::Parameters callers = std::exchange(state.parameters, state::Parameters(given));
  const std::optional<Result> result = context.evaluator.source(path, given);
  const Arguments left = state.parameters.items();
  const bool were_set = left.data() + left.size() != given.data() + given.size();
  if (!were_set || state.in_function) state.parameters = std::move(callers);
  return result;
}

}  // namespace

Result run_eval(Context& context, Arguments arguments) {
  const Arguments words = arguments.subspan(1);
  if (words.empty()) return 0;
  if (words.size() == 1) return context.evaluator.evaluate(words[0]);
  std::size_t size = 0;
  for (const std::string_view word : words) size += word.size() + 1;
  char nearby[192];
  Buffer large;
  char* const text = size <= sizeof nearby ? nearby : large.reserve(size);
  char* next = text;
  for (const std::string_view word : words) {
    move_bytes(next, word.data(), word.size());
    next += word.size();
    *next++ = ' ';
  }
  next[-1] = '\0';
  return context.evaluator.evaluate({text, size - 1});
}

Result run_dot(Context& context, Arguments arguments) {
  OptionReader options(context, arguments, "");
  options.last();
  if (options.failed()) return special_error();
  if (options.operands().empty()) return 0;
  const std::string_view name = options.operands()[0];
  const std::string path = name.find('/') != std::string_view::npos
                               ? std::string(name)
                               : find_script(context.state, context.io, name);
  if (path.empty()) return fail_special(context, {name, ": not found"});
  if (const std::optional<Result> result = context.evaluator.source(path.c_str(), {}))
    return *result;
  return fail_special(context, {"cannot open ", path, ": ", sys::error_text(errno)});
}

Result run_bash_eval(Context& context, Arguments arguments) {
  OptionReader options(context, arguments, "");
  options.last();
  return options.failed() ? special_error()
                          : run_eval(context, arguments.last(options.operands().size() + 1));
}

Result run_source(Context& context, Arguments arguments) {
  OptionReader options(context, arguments, "");
  options.last();
  if (options.failed()) return special_error();
  if (options.operands().empty())
    return {fail_with_usage(context, {"filename argument required"}), state::Flow::error};
  state::State& state = context.state;
  const std::string_view name = options.operands()[0];
  const bool searches =
      name.find('/') == std::string_view::npos && state.options.has(state::Shopt::sourcepath);
  std::string path = searches ? find_script(state, context.io, name) : "";
  if (path.empty() && !(searches && state.options.has(state::Option::posix))) path = name;
  if (const auto result =
          source_with_parameters(context, path.c_str(), options.operands().subspan(1)))
    return *result;
  if (errno == EISDIR) {
    context.complain({name, ": is a directory"});
  } else {
    io::report(state, context.io, {name, ": ", sys::error_text(errno)});
  }
  return context.evaluator.end_failed_source();
}

Result run_exec(Context& context, Arguments arguments) {
  const Arguments command = operands_of(arguments);
  return command.empty() ? 0 : context.evaluator.replace_shell({command});
}

Result run_bash_exec(Context& context, Arguments arguments) {
  Replacement replacement;
  bool is_login = false;
  OptionReader options(context, arguments, "a:cl");
  while (const char letter = options.next()) {
    if (letter == 'a') replacement.own_name = options.value();
    replacement.has_no_environment |= letter == 'c';
    is_login |= letter == 'l';
  }
  if (options.failed()) return special_error();
  replacement.command = options.operands();
  if (replacement.command.empty()) return 0;
  const std::string login_name =
      concatenate({"-", replacement.own_name.value_or(replacement.command[0])});
  if (is_login) replacement.own_name = login_name;
  return context.evaluator.replace_shell(replacement);
}

}  // namespace spry::builtins
