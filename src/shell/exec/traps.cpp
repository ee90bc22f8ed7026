#include "shell/exec/traps.hpp"

#include <bit>

#include "base/restore.hpp"
#include "shell/exec/scripts.hpp"
#include "shell/exec/subshells.hpp"

namespace spry::exec {

namespace signals = state::signals;

Flow TrapRunner::run_trap(int condition) {
  const std::string action = *state.traps.action(condition);  // It may replace itself.
  if (condition == state::Traps::on_exit) state.traps.set(condition, std::nullopt);
  const int status = state.status;
  const Restore before(state.status_before_trap, status);
  const Restore depth(state.trap_call_depth, state.call_depth + 1);
  const Restore line(state.line, state.line);
  const Flow flow = scripts.run_text(action, {});
  if (flow == Flow::next) state.status = status;
  return flow;
}

bool TrapRunner::is_interrupted() {
  subshells.notice_signals();
  return (signals::pending() & signals::bit(SIGINT)) != 0 && !state.is_undoable() &&
         state.traps.action(SIGINT) == nullptr;
}

Flow TrapRunner::handle_signals() {
  // The traps are the parent's, which would be waiting for this subshell.
  if (state.is_undoable()) {
    subshells.notice_signals();
    return Flow::next;
  }
  while (const signals::Set waiting = signals::pending() & ~state.running_traps) {
    const int signal = std::countr_zero(waiting) + 1;
    signals::take(signal);
    if (state.traps.action(signal) != nullptr) {
      const Restore running(state.running_traps, state.running_traps | signals::bit(signal));
      if (const Flow flow = run_trap(signal); flow != Flow::next) return flow;
    } else if (signal == SIGINT) {
      state.status = state::status_signal_base + SIGINT;
      return Flow::interrupt;
    }
  }
  return Flow::next;
}

void TrapRunner::run_exit_trap() {
  if (state.traps.action(state::Traps::on_exit) == nullptr) return;
  const Restore loops(state.loops, state::Loops{});
  run_trap(state::Traps::on_exit);
}

Flow TrapRunner::after_failure() {
  return state.options.has(state::Option::errexit) ? Flow::exit : Flow::next;
}

Flow TrapRunner::fail_expansion() {
  const Flow failure = expander.failure();
  const Flow flow = run_pending();
  return flow == Flow::next ? failure : flow;
}

}  // namespace spry::exec
