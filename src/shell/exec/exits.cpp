#include "shell/exec/exits.hpp"

#include "shell/exec/traps.hpp"

namespace spry::exec {

/// Only a shell that has its own process can have one, so `awaited_` never outlives a subshell.
bool Exits::has_trap() const {
  const std::string* action = state.traps.action(state::Traps::on_exit);
  return state.rules->exit_trap_runs_in_place && action != nullptr && !action->empty() &&
         !state.is_exiting && !state.skips_exit_trap;
}

void Exits::fix_status() {
  if (state.status_after_error && !state.is_exiting) state.status = *state.status_after_error;
}

Flow Exits::await(Place place) {
  if (has_trap()) awaited_ = place;
  return Flow::exit;
}

Flow Exits::here() {
  awaited_ = Place::none;
  if (has_trap()) traps.run_exit_trap();
  return Flow::exit;
}

Flow Exits::by_command() {
  return state.texts.depth > 0 && !state.in_function ? await(Place::text) : here();
}

Flow Exits::on_failure(bool is_simple) {
  fix_status();
  return is_simple && state.redirected_calls > 0 ? await(Place::call) : fail_here();
}

/// Inside a function, the innermost text undoes nothing; any text around that one does.
Flow Exits::fail_here() {
  const bool is_undone = state.texts.depth > (state.in_function ? 1 : 0);
  if (is_undone) return await(Place::text_without_locals);
  return state.is_in_subshell() && state.texts.depth == 0 ? here() : run_without_locals();
}

Flow Exits::run_without_locals() {
  if (!has_trap()) return Flow::exit;
  state.variables.close_scope(state.birth.outermost_scope);
  const std::size_t function_scope = state.variables.enter_function();
  here();
  state.variables.leave_function(function_scope);
  return Flow::exit;
}

Flow Exits::on_error_in_text() {
  fix_status();
  return await(Place::text);
}

Flow Exits::reach_end_of_text() {
  if (state.texts.depth > 0) return Flow::exit;
  if (awaited_ == Place::text) return here();
  return awaited_ == Place::text_without_locals ? run_without_locals() : Flow::exit;
}

Flow Exits::on_error(Flow failure) {
  if (!state.rules->exit_trap_runs_in_place) return failure;
  if (is_ending(state, failure) && exits_on_failure(state)) {
    state.skips_exit_trap = false;
    return here();
  }
  if (!state.is_in_subshell() || !has_trap()) return failure;
  if (state.texts.depth > 0) return on_error_in_text();
  if (!state.is_inside_text) return failure;
  fix_status();
  return here();
}

/// Outside any text, an error undoes all that is under way, even in the shells around this one.
void Exits::leave_enclosing_commands() {
  if (!has_trap() || state.is_inside_text) return;
  io.undo_outer_redirections();
  state.command_traps.reveal_all();
  run_without_locals();
}

}  // namespace spry::exec
