#include "shell/exec/builtin_host.hpp"

#include "base/restore.hpp"
#include "shell/exec/exits.hpp"
#include "shell/exec/programs.hpp"
#include "shell/exec/scripts.hpp"
#include "shell/exec/subshells.hpp"
#include "shell/exec/traps.hpp"

namespace spry::exec {

namespace {

using state::CommandTraps;

/// Runs the text of an eval or a dot script, which `run` does in the mode that it is given.
template <typename Run>
auto run_as_tested_text(state::State& state, Mode mode, Run run) {
  if (!state.rules->tested_text_suspends_errexit) return run(mode);
  if (!mode.is_tested()) return run(mode_of_text(state));
  const Restore tested(state.is_in_tested_text, true);
  if (!state.command_traps.is_armed(CommandTraps::on_error)) return run(mode_of_text(state));
  const CommandTraps before = state.command_traps;
  state.command_traps.hide(CommandTraps::bit(CommandTraps::on_error));
  const auto result = run(mode_of_text(state));
  const bool ends_subshell =
      result == Flow::return_from_call && state.frame == state.subshell_frame;
  if (!ends_subshell) state.command_traps.reinstate(CommandTraps::on_error, before);
  return result;
}

}  // namespace

/// What `set -e` makes of a text that has not come to its end. One that cannot be read or parsed
/// ends bash before the trap on ERR can run, and so does `! break`.
Flow BuiltinHost::follow_jump(Flow flow, Mode mode) {
  if (!exits_on_failure(state) || mode.may_fail()) return flow;
  if (flow == Flow::error && state.command_traps.any_armed()) traps.spare_next_failure();
  const bool leaves_turn = flow == Flow::break_loop || flow == Flow::continue_loop;
  const bool fails = leaves_turn && state.status != 0 && state.rules->negation_inverts_jumps;
  return fails ? exits.on_failure(true) : flow;
}

builtins::Result BuiltinHost::evaluate(std::string_view text) {
  const Mode mode = running.mode;
  const auto run_keeping_command = [&](Mode inner) {
    const state::CommandKeeper command(state.recent);
    return scripts.run_text(text, inner);
  };
  const Flow flow = run_as_tested_text(
      state, mode, [&](Mode inner) { return exits.after_text(run_keeping_command(inner)); });
  return result_of(flow == Flow::next ? flow : follow_jump(flow, mode));
}

std::optional<builtins::Result> BuiltinHost::source(const char* path, Arguments arguments) {
  const Mode mode = running.mode;
  const std::optional<Flow> flow = run_as_tested_text(
      state, mode, [&](Mode inner) { return scripts.source(path, arguments, inner); });
  const Flow ending = follow_jump(flow.value_or(Flow::error), mode);
  return flow ? std::optional(result_of(ending)) : std::nullopt;
}

builtins::Result BuiltinHost::end_failed_source() {
  const bool ends_shell = state.rules->special_builtins_are_strict ||
                          (exits_on_failure(state) && !running.mode.is_tested());
  const Flow flow = ends_shell ? Flow::next : traps.end_call(Flow::next);
  return flow == Flow::next ? builtins::Result(1, Flow::error) : result_of(flow);
}

builtins::Result BuiltinHost::replace_shell(const builtins::Replacement& replacement) {
  return result_of(programs.replace_shell({.arguments = replacement.command,
                                           .own_name = replacement.own_name,
                                           .has_no_environment = replacement.has_no_environment}));
}

builtins::Result BuiltinHost::run_traps() { return result_of(traps.run_pending()); }

void BuiltinHost::detach(const char* reason) { subshells.detach_innermost(reason); }

void BuiltinHost::detach_all(const char* reason) { subshells.detach_all(reason); }

}  // namespace spry::exec
