// break, continue, return, exit, true, false and the colon.

#include <algorithm>

#include "shell/builtins/all.hpp"
#include "shell/builtins/count.hpp"
#include "shell/builtins/help.hpp"
#include "shell/builtins/support.hpp"

namespace spry::builtins {
namespace {

using state::Flow;

Result leave_loops(Context& context, Arguments arguments, Flow flow) {
  const Arguments operands = operands_of(arguments);
  const auto count = operands.empty() ? 1 : parse_count(context, operands[0], 1);
  if (!count) return special_error();
  state::State& state = context.state;
  if (state.loops.depth == 0) return 0;
  // With no loop of its own to leave, a subshell ends, as in dash.
  const std::uint32_t own_loops = std::max(state.loops.depth - state.loops.outside_subshell, 1U);
  state.loops_to_leave = std::min(static_cast<std::uint32_t>(*count), own_loops);
  return {0, flow};
}

Result leave_with_status(Context& context, Arguments arguments, Flow flow, bool ends_trap) {
  const Arguments operands = operands_of(arguments);
  if (operands.empty()) {
    return {ends_trap ? context.state.status_before_trap : context.state.status, flow};
  }
  const auto status = parse_count(context, operands[0]);
  return status ? Result(*status, flow) : special_error();
}

Result leave_loops_as_bash(Context& context, Arguments arguments, Flow flow) {
  if (asks_for_help(arguments)) return show_help(context);
  state::State& state = context.state;
  if (state.loops.depth == 0) {
    if (!state.options.has(state::Option::posix))
      context.complain({"only meaningful in a `for', `while', or `until' loop"});
    return 0;
  }
  const Count count = read_count(context, arguments, 1);
  if (count.failure)
    return count.failure->flow == Flow::next ? Result(state.status | 128, Flow::exit)
                                             : *count.failure;
  if (count.value <= 0) {
    context.complain({Decimal(count.value), ": loop count out of range"});
    state.loops_to_leave = state.loops.depth;
    return {1, Flow::break_loop};
  }
  state.loops_to_leave =
      static_cast<std::uint32_t>(std::min<std::int64_t>(count.value, state.loops.depth));
  return {0, flow};
}

Result leave_as_bash(Context& context, Arguments arguments, Flow flow, bool ends_trap) {
  const state::State& state = context.state;
  const Count count =
      read_count(context, arguments, ends_trap ? state.status_before_trap : state.status);
  if (!count.failure) return {static_cast<int>(count.value & 0xFF), flow};
  return count.failure->flow == Flow::next ? Result(state::status_error, flow) : *count.failure;
}

bool is_directly_in_trap(const state::State& state) {
  return state.status_before_trap >= 0 && state.call_depth == state.trap_call_depth;
}

bool objects_to_exit(Context& context) {
  state::State& state = context.state;
  if (state.history == nullptr || state.status_before_trap >= 0 || !state.jobs.objects_to_exit())
    return false;
  context.io.write(STDERR_FILENO, state::stopped_jobs_warning);
  return true;
}

}  // namespace

Result run_true(Context& /*context*/, Arguments /*arguments*/) { return 0; }

Result run_false(Context& /*context*/, Arguments /*arguments*/) { return 1; }

Result run_break(Context& context, Arguments arguments) {
  return leave_loops(context, arguments, Flow::break_loop);
}

Result run_continue(Context& context, Arguments arguments) {
  return leave_loops(context, arguments, Flow::continue_loop);
}

Result run_return(Context& context, Arguments arguments) {
  return leave_with_status(context, arguments, Flow::return_from_call,
                           is_directly_in_trap(context.state));
}

Result run_exit(Context& context, Arguments arguments) {
  if (objects_to_exit(context)) return 1;
  Result result =
      leave_with_status(context, arguments, Flow::exit, context.state.status_before_trap >= 0);
  result.status &= 0xFF;
  return result;
}

Result run_bash_break(Context& context, Arguments arguments) {
  return leave_loops_as_bash(context, arguments, Flow::break_loop);
}

Result run_bash_continue(Context& context, Arguments arguments) {
  return leave_loops_as_bash(context, arguments, Flow::continue_loop);
}

Result run_bash_return(Context& context, Arguments arguments) {
  if (asks_for_help(arguments)) return show_help(context);
  const state::State& state = context.state;
  if (!state.can_return())
    return fail_special(context, {"can only `return' from a function or sourced script"});
  const bool is_debugging =
      (state.command_traps.running & state::CommandTraps::bit(state::CommandTraps::on_debug)) != 0;
  return leave_as_bash(context, arguments, Flow::return_from_call,
                       state.status_before_trap >= 0 && !is_debugging);
}

Result run_bash_exit(Context& context, Arguments arguments) {
  if (asks_for_help(arguments)) return show_help(context);
  if (objects_to_exit(context)) return 1;
  return leave_as_bash(context, arguments, Flow::exit, context.state.is_exiting);
}

Result run_logout(Context& context, Arguments arguments) {
  if (asks_for_help(arguments)) return show_help(context);
  if (context.state.options.has(state::Shopt::login_shell))
    return run_bash_exit(context, arguments);
  context.complain({"not login shell: use `exit'"});
  return 1;
}

}  // namespace spry::builtins
