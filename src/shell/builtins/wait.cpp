#include "shell/builtins/wait.hpp"

#include <sys/wait.h>

#include "shell/builtins/all.hpp"
#include "shell/builtins/job_id.hpp"
#include "shell/builtins/support.hpp"
#include "shell/state/witness.hpp"

namespace spry::builtins {
namespace {

namespace signals = state::signals;
using state::Job;

/// A pending signal that the shell will act on; 0 if there is none.
int interrupting_signal(const state::State& state) {
  if (const int signal = signals::pending_fatal()) return signal;
  const signals::Set pending = signals::pending();
  for (int signal = 1; pending != 0 && signal <= signals::highest; ++signal) {
    if ((pending & signals::bit(signal)) == 0) continue;
    if (signal == SIGCHLD && !state.rules->traps_interrupt_read) continue;
    if (signal == SIGINT || signal == SIGHUP || state.traps.action(signal) != nullptr)
      return signal;
  }
  return 0;
}

int take_status(Context& context, Job& job) {
  const int wait_status = job.wait_status();
  const bool was_asked_for = WTERMSIG(wait_status) == job.last_signal_sent;
  if (job.phase == state::Phase::ended) context.state.jobs.remove(job);
  const std::string notice = was_asked_for ? "" : state::death_notice(wait_status);
  if (!notice.empty()) context.io.write(STDERR_FILENO, notice + '\n');
  return state::exit_status_of(wait_status);
}

}  // namespace

int await_children(Context& context, FunctionRef<bool()> is_waiting) {
  state::Jobs& jobs = context.state.jobs;
  context.io.give_back_read_ahead();
  if (!context.state.is_undoable()) state::witness::dismiss();
  while (is_waiting() && signals::caught() == 0) jobs.await_change();
  if (!is_waiting()) return 0;
  const signals::Blocked blocked;
  for (;; blocked.await_signal_or_child()) {
    const int signal = interrupting_signal(context.state);
    if (signal != 0 && signal != SIGCHLD) return signal;
    jobs.reap();
    if (!is_waiting()) return 0;
    if (signal != 0) return signal;
    jobs.announce_news();
  }
}

Result run_wait(Context& context, Arguments arguments) {
  OptionReader options(context, arguments, "");
  options.next();
  if (options.failed()) return state::status_error;
  state::State& state = context.state;
  if (options.operands().empty()) {
    if (const int signal = await_children(context, [&] { return state.jobs.has_own_running(); }))
      return state::status_signal_base + signal;
    state.jobs.remove_ended();
  }
  int status = 0;
  for (const std::string_view operand : options.operands()) {
    Job* job = nullptr;
    if (operand.starts_with('%')) {
      job = find_job(context, operand);
    } else if (const auto pid = parse_count(context, operand)) {
      job = state.jobs.by_pid(*pid);
    } else {
      return state::status_error;
    }
    status = state::status_not_found;
    if (job == nullptr || !state.jobs.is_own(*job)) continue;
    if (job->phase == state::Phase::stopped) state.jobs.reap();
    if (const int signal =
            await_children(context, [&] { return job->phase == state::Phase::running; }))
      return state::status_signal_base + signal;
    status = take_status(context, *job);
  }
  return status;
}

}  // namespace spry::builtins
