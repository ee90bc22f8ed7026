// set and shift.

#include <unistd.h>

#include <cerrno>

#include "shell/builtins/all.hpp"
#include "shell/builtins/count.hpp"
#include "shell/builtins/help.hpp"
#include "shell/builtins/invocation.hpp"
#include "shell/builtins/option_parser.hpp"
#include "shell/builtins/support.hpp"
#include "shell/builtins/variable_lists.hpp"
#include "sys/error.hpp"

namespace spry::builtins {
namespace {

using state::Option;

void list_variables(Context& context) {
  if (context.state.rules->has_special_variables) return list_definitions(context);
  for (const state::Variable* variable : context.state.variables.sorted()) {
    if (!variable->value().is_set()) continue;
    print(context, {variable->name, "=", shell_quoted(variable->value().text()), "\n"});
  }
}

}  // namespace

void apply_monitor_option(Context& context) {
  state::State& state = context.state;
  const bool wanted = state.options.has(Option::monitor);
  if (wanted == state.controls_jobs) return;
  context.evaluator.detach("set -m");
  state.controls_jobs = wanted;
  if (wanted) {
    state.jobs.start_control(state.options.has(Option::interactive) && state.subshell_depth() == 0);
  } else {
    state.jobs.stop_control();
  }
}

bool apply_privileged_option(Context& context) {
  const state::State& state = context.state;
  if (state.variables.trusts_environment || state.options.has(Option::privileged)) return true;
  if (getegid() == getgid() && geteuid() == getuid()) return true;
  context.evaluator.detach("set +p");
  if (setregid(getgid(), getgid()) == 0 && setreuid(getuid(), getuid()) == 0) return true;
  io::report(state, context.io, {"cannot drop privileges: ", sys::error_text(errno)});
  return false;
}

Result run_set(Context& context, Arguments arguments) {
  if (arguments.size() == 1) {
    list_variables(context);
    return 0;
  }
  Arguments operands = arguments.subspan(2);
  if (!same_text(arguments[1], "--")) {
    OptionParser parser(context, arguments.subspan(1), false);
    if (!parser.parse() || !apply_privileged_option(context)) return special_error();
    if (parser.result.monitor_was_given) apply_monitor_option(context);
    operands = parser.result.operands;
    if (operands.empty() && !parser.saw_double_dash) return 0;
  }
  context.state.parameters = state::Parameters::copy_of(operands);
  return 0;
}

Result run_shift(Context& context, Arguments arguments) {
  const Arguments operands = operands_of(arguments);
  const auto count = operands.empty() ? 1 : parse_count(context, operands[0]);
  if (!count) return special_error();
  state::Parameters& parameters = context.state.parameters;
  if (static_cast<std::size_t>(*count) > parameters.items().size()) {
    return fail_special(context, {"can't shift that many"});
  }
  parameters.shift(static_cast<std::size_t>(*count));
  return 0;
}

Result run_bash_shift(Context& context, Arguments arguments) {
  if (asks_for_help(arguments)) return show_help(context);
  const Count count = read_count(context, arguments, 1);
  if (count.failure) return *count.failure;
  state::Parameters& parameters = context.state.parameters;
  if (count.value >= 0 && count.value <= std::ssize(parameters.items())) {
    parameters.shift(static_cast<std::size_t>(count.value));
    return 0;
  }
  if (count.value < 0 || context.state.options.has(state::Shopt::shift_verbose)) {
    context.complain({Decimal(count.value), ": shift count out of range"});
  }
  return 1;
}

}  // namespace spry::builtins
