// The part of Programs that carries out `exec`.

#include <cerrno>

#include "shell/builtins/support.hpp"
#include "shell/exec/programs.hpp"

namespace spry::exec {

using state::Flow;

namespace {

bool has_execfail(const state::State& state) {
  return state.options.has(state::Shopt::execfail) && !state.is_in_subshell();
}

bool prompts(const state::State& state) {
  return state.options.has(state::Option::interactive) && state.subshell_depth() == 0;
}

}  // namespace

/// A shell that takes this one's place is to have the same SHLVL.
void Programs::change_shell_level(int change) {
  state::Variable& variable = state_.variables["SHLVL"];
  const std::int64_t level = builtins::parse_padded(variable.value().text()).value_or(0);
  state_.variables.assign(variable,
                          std::max(std::min<std::int64_t>(level, INT32_MAX) + change, {}));
  state_.variables.mark_exported(variable);
}

/// Gives Flow::next if the program did not start.
Flow Programs::try_replacement(const Program& program) {
  auto location = state::locate(state_, program.arguments[0], program.path, found_path_);
  if (location.path == nullptr && location.error == ENOENT && state_.rules->bash_messages) {
    io::report(state_, io_, {"exec: ", program.arguments[0], ": not found"});
    state_.status = state::status_not_found;
    return Flow::next;
  }
  const bool is_plain = !program.own_name && !program.has_no_environment;
  if (is_plain && state_.is_undoable() && run_in_process(program, location, true))
    return Flow::exit;
  const std::string_view directory = state_.directory.logical_path();
  if (state_.rules->exec_uses_full_path && location.path != nullptr && *location.path != '/' &&
      !directory.empty()) {
    const std::string_view path = location.path;
    location.path = arena_
                        .copy(concatenate({directory, directory.ends_with('/') ? "" : "/",
                                           path.substr(path.starts_with("./") ? 2 : 0)}))
                        .data();
  }
  const Flow flow = start_shell_or_program(program, location, Role::replacement);
  // bash has let go of its traps by then, and takes them back only if it is to go on.
  state_.skips_exit_trap |=
      state_.rules->exit_trap_runs_in_place && !has_execfail(state_) && !prompts(state_);
  return flow;
}

Flow Programs::replace_shell(const Program& program) {
  const bool goes_on = has_execfail(state_);
  // A program that fails to start leaves the subshell to run its EXIT trap, and one that starts
  // does not.
  if (state_.traps.any_active() || goes_on)
    subshells_.detach_innermost("exec in a subshell with a trap");
  const bool lowers = state_.rules->has_special_variables && !subshells_.is_in_parentheses();
  if (lowers) change_shell_level(-1);
  if (try_replacement(program) != Flow::next) return Flow::exit;
  if (lowers) change_shell_level(1);
  if (goes_on) return Flow::next;
  return prompts(state_) ? Flow::error : Flow::exit;
}

}  // namespace spry::exec
