#pragma once

#include "shell/exec/parts.hpp"

namespace spry::exec {

struct TrapRunnerUses {
  state::State& state;
  expand::Expander& expander;
  Subshells& subshells;
  Scripts& scripts;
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
  Flow conclude(Flow flow, Mode mode) {
    if (flow != Flow::next) return flow;
    flow = run_pending();
    return state.status == 0 || mode.is_tested() || flow != Flow::next ? flow : after_failure();
  }

  /// What follows an expansion that has reported an error.
  [[gnu::cold]] Flow fail_expansion();

  /// Whether SIGINT should take an interactive shell back to its prompt.
  bool is_interrupted();

  void run_exit_trap();

 private:
  Flow handle_signals();
  Flow after_failure();
  Flow run_trap(int condition);
};

}  // namespace spry::exec
