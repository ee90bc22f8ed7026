#pragma once

#include "shell/exec/parts.hpp"

namespace spry::exec {

struct TrapRunnerUses {
  state::State& state;
  io::Table& io;
  expand::Expander& expander;
  Subshells& subshells;
  Scripts& scripts;
  Running& running;
  Exits& exits;
};

/// Runs traps, and applies `set -e`.
class TrapRunner : TrapRunnerUses {
 public:
  explicit TrapRunner(const TrapRunnerUses& uses) : TrapRunnerUses(uses) {}

  /// Runs the traps for signals that have arrived.
  Flow run_pending() {
    if (state::signals::pending() == 0) [[likely]]
      return Flow::next;
    return handle_signals();
  }

  /// What follows a simple command, pipeline or subshell.
  Flow conclude(Flow flow, Mode mode, bool is_simple = false) {
    if (flow != Flow::next) return flow;
    flow = run_pending();
    return state.status == 0 || mode.may_fail() || flow != Flow::next ? flow
                                                                      : after_failure(is_simple);
  }

  /// In bash, what precedes a command: notes it for BASH_COMMAND, and runs the DEBUG trap.
  /// False if the command is to be skipped, and then `flow` says how to go on.
  bool announce(const syntax::Node& command, Flow& flow, const syntax::Word* clause = nullptr) {
    state.status_before_command = state.status;
    note_command(command, clause);
    return lets_command_run(flow);
  }

  void note_command(const syntax::Node& command, const syntax::Word* clause = nullptr) {
    if (state.recent.is_in_trap) return;
    state.recent.command = &command;
    state.recent.clause = clause;
    state.recent.unit = expander.unit;
  }

  bool lets_command_run(Flow& flow) {
    return !state.command_traps.is_armed(state::CommandTraps::on_debug) || run_debug_trap(flow);
  }

  /// What ends a function or a dot script, while it is still the running one. Takes a `return`.
  Flow end_call(Flow flow) {
    if (flow != Flow::next && flow != Flow::return_from_call) return flow;
    return state.command_traps.any_armed() ? run_return_trap(flow) : Flow::next;
  }

  /// An ERR trap does not run for the very command that has set it.
  void spare_next_failure() { spares_failure_ = true; }

  /// What follows an expansion that has reported an error.
  [[gnu::cold]] Flow fail_expansion();

  /// Whether SIGINT should take an interactive shell back to its prompt.
  bool is_interrupted();

  /// Unless a signal ends the shell, it has stopped reading, which shows in the depth of traces.
  void run_exit_trap(bool has_stopped_reading = true);

 private:
  Flow handle_signals();
  [[noreturn, gnu::cold]] void die_after_exit_trap(int signal);
  Flow after_failure(bool is_simple);
  Flow run_return_trap(Flow ending);
  bool run_debug_trap(Flow& flow);
  Flow run_trap(int condition);
  Flow run_command_trap(state::CommandTraps::Event event, int* own_status = nullptr);
  Flow run_action(const std::string& action, int* own_status);

  bool spares_failure_ = false;
};

}  // namespace spry::exec
