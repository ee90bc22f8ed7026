#include "shell/exec/traps.hpp"

#include <bit>
#include <string>
#include <vector>

#include "base/restore.hpp"
#include "shell/exec/ending.hpp"
#include "shell/exec/exits.hpp"
#include "shell/exec/scripts.hpp"
#include "shell/exec/subshells.hpp"

namespace spry::exec {

namespace signals = state::signals;

using state::CommandTraps;

namespace {

/// An action leaves PIPESTATUS and BASH_COMMAND as they were.
class RecentKeeper {
 public:
  explicit RecentKeeper(state::State& state)
      : state_(state),
        was_in_trap_(std::exchange(state.recent.is_in_trap, true)),
        earlier_stages_(state.recent.earlier_stages.begin(), state.recent.earlier_stages.end()),
        last_stage_(state.recent.last_stage) {}

  void put_back() {
    state_.recent.is_in_trap = was_in_trap_;
    if (!state_.rules->records_commands) return;
    state_.record_stages(earlier_stages_, last_stage_);
  }

 private:
  state::State& state_;
  bool was_in_trap_;
  std::vector<int> earlier_stages_;
  int last_stage_;
};

}  // namespace

/// The status is kept unless the action jumps. `action` must not be the trap's own text, since
/// it may replace itself.
Flow TrapRunner::run_action(const std::string& action, int* own_status) {
  const int status = state.status;
  const Restore before(state.status_before_trap, status);
  const Restore depth(state.trap_call_depth, state.call_depth + 1);
  const Restore outer(running, running);
  const Restore line(state.line, state.line);
  RecentKeeper recent(state);
  Flow flow = scripts.run_text(action, mode_of_text(state));
  recent.put_back();
  if (flow == Flow::error && !state.rules->special_builtins_are_strict) flow = Flow::next;
  if (own_status != nullptr) *own_status = state.status;
  if (flow == Flow::next) state.status = status;
  return exits.after_text(flow);
}

Flow TrapRunner::run_trap(int condition) {
  const std::string action = *state.traps.action(condition);
  if (condition == state::Traps::on_exit) state.traps.set(condition, std::nullopt);
  const Restore line(state.line, state.rules->traps_count_own_lines ? 1 : state.line);
  return run_action(action, nullptr);
}

Flow TrapRunner::run_command_trap(CommandTraps::Event event, int* own_status) {
  CommandTraps& all = state.command_traps;
  if (!all.is_armed(event) || (all.running & CommandTraps::bit(event)) != 0) return Flow::next;
  const Restore once(all.running, all.running | CommandTraps::bit(event));
  return run_action(std::string(*all.action(event)), own_status);
}

/// Under extdebug, a status other than 0 skips the command, and 2 returns from the call.
bool TrapRunner::run_debug_trap(Flow& flow) {
  if (std::exchange(state.recent.is_announced, false)) return true;
  int verdict = 0;
  flow = run_command_trap(CommandTraps::on_debug, &verdict);
  if (flow != Flow::next) return false;
  if (verdict == 0 || !state.options.has(state::Shopt::extdebug)) return true;
  const bool returns = verdict == 2 && state.can_return();
  if (returns) flow = Flow::return_from_call;
  state.status = returns ? verdict : 0;
  return false;
}

/// The action does not see the status that `return` gives.
Flow TrapRunner::run_return_trap(Flow ending) {
  if ((state.command_traps.running & CommandTraps::bit(CommandTraps::on_debug)) != 0)
    return Flow::next;
  const int status = state.status;
  if (ending == Flow::return_from_call) state.status = state.status_before_command;
  const Flow flow = run_command_trap(CommandTraps::on_return);
  if (flow == Flow::next) state.status = status;
  return flow == Flow::return_from_call ? Flow::next : flow;
}

bool TrapRunner::is_interrupted() {
  subshells.notice_signals();
  if (signals::pending_fatal() != 0) return true;
  return (signals::pending() & signals::bit(SIGINT)) != 0 && !state.is_undoable() &&
         state.traps.action(SIGINT) == nullptr;
}

void TrapRunner::die_after_exit_trap(int signal) {
  signals::take(signal);
  state.status = state.status_before_command;
  run_exit_trap(false);
  end_process(state, io, signal);
}

Flow TrapRunner::handle_signals() {
  // The traps are the parent's, which would be waiting for this subshell.
  if (state.is_undoable()) {
    subshells.notice_signals();
    return Flow::next;
  }
  if (const int signal = signals::pending_fatal()) die_after_exit_trap(signal);
  while (const signals::Set waiting = signals::pending() & ~state.running_traps) {
    const int signal = std::countr_zero(waiting) + 1;
    signals::take(signal);
    if (state.traps.action(signal) != nullptr) {
      const bool may_nest =
          state.rules->traps_interrupt_themselves && signal != SIGCHLD && signal != SIGWINCH;
      const Restore once(state.running_traps,
                         state.running_traps | (may_nest ? 0 : signals::bit(signal)));
      if (const Flow flow = run_trap(signal); flow != Flow::next) return flow;
    } else if (signal == SIGINT) {
      state.status = state::status_signal_base + SIGINT;
      return Flow::interrupt;
    }
  }
  return Flow::next;
}

void TrapRunner::run_exit_trap(bool has_stopped_reading) {
  if (state.traps.action(state::Traps::on_exit) == nullptr || state.is_exiting ||
      state.skips_exit_trap)
    return;
  const Restore loops(state.loops, state::Loops{});
  if (!state.is_undoable()) signals::catch_fatal(false);
  state.is_exiting = true;
  if (has_stopped_reading) {
    state.trace_depth =
        state.is_in_subshell() ? state.trace_depth - static_cast<int>(state.texts.depth) : -1;
  }
  run_trap(state::Traps::on_exit);
}

Flow TrapRunner::after_failure(bool is_simple) {
  const Flow flow =
      std::exchange(spares_failure_, false) ? Flow::next : run_command_trap(CommandTraps::on_error);
  return flow == Flow::next && exits_on_failure(state) ? exits.on_failure(is_simple) : flow;
}

Flow TrapRunner::fail_expansion() {
  const Flow failure = expander.failure();
  const Flow flow = run_pending();
  return flow != Flow::next ? flow : exits.on_error(failure);
}

}  // namespace spry::exec
