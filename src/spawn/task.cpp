// Everything here may run in the parent's memory, even while the parent runs: raw system calls
// only, and no allocation, lock or errno.

#include "spawn/task.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>

#include "spawn/candidates.hpp"
#include "spawn/descriptors.hpp"

namespace spry::spawn {
namespace {

using sys::raw_call;
using sys::SignalAction;
using sys::SignalSet;

#ifdef SYS_setresuid32
constexpr long call_setgroups = SYS_setgroups32;
constexpr long call_setresgid = SYS_setresgid32;
constexpr long call_setresuid = SYS_setresuid32;
#else
constexpr long call_setgroups = SYS_setgroups;
constexpr long call_setresgid = SYS_setresgid;
constexpr long call_setresuid = SYS_setresuid;
#endif

/// Records the failure of a step, given a raw result.
SPRY_CHILD_SAFE bool succeeds(Task& task, Step step, int result) {
  if (result >= 0) return true;
  task.failure.step = step;
  task.failure.error = -result;
  return false;
}

SPRY_CHILD_SAFE bool has_handler(int signal) {
  SignalAction action;
  action.handler = SignalAction::by_default;
  sys::change_action(signal, nullptr, &action);
  return action.handler != SignalAction::by_default && action.handler != SignalAction::ignore;
}

SPRY_CHILD_SAFE void set_dispositions(const Task& task) {
  static constexpr SignalAction ignore = {SignalAction::ignore, {}};
  static constexpr SignalAction by_default = {SignalAction::by_default, {}};
  const Plan& plan = task.plan;
  SignalSet left = plan.ignored_signals | plan.default_signals | task.handlers_to_reset;
  for (; left != 0; left &= left - 1) {
    const SignalSet bit = left & -left;
    const int signal = __builtin_ctzll(left) + 1;
    if ((plan.ignored_signals & bit) != 0) {
      sys::change_action(signal, &ignore, nullptr);
    } else if ((plan.default_signals & bit) != 0 || has_handler(signal)) {
      sys::change_action(signal, &by_default, nullptr);
    }
  }
}

SPRY_CHILD_SAFE int take_terminal(int terminal) {
  // A background group that asks for the terminal is stopped, unless it blocks SIGTTOU.
  constexpr SignalSet stop = signal_bit(SIGTTOU);
  const SignalSet mask = sys::change_mask(SIG_BLOCK, stop);
  const pid_t group = raw_call(SYS_getpgid, 0);
  const int result = raw_call(SYS_ioctl, terminal, TIOCSPGRP, &group);
  sys::change_mask(SIG_SETMASK, mask);
  return result;
}

SPRY_CHILD_SAFE bool join_job(Task& task) {
  const Plan& plan = task.plan;
  if (plan.new_session && !succeeds(task, Step::session, raw_call(SYS_setsid))) return false;
  const bool leads_already = plan.new_session && plan.process_group == 0;
  if (plan.process_group >= 0 && !leads_already &&
      !succeeds(task, Step::process_group, raw_call(SYS_setpgid, 0, plan.process_group))) {
    return false;
  }
  return plan.terminal < 0 || succeeds(task, Step::terminal, take_terminal(plan.terminal));
}

SPRY_CHILD_SAFE int schedule(const Scheduling& scheduling) {
  if (scheduling.policy < 0) return raw_call(SYS_sched_setparam, 0, &scheduling.priority);
  return raw_call(SYS_sched_setscheduler, 0, scheduling.policy, &scheduling.priority);
}

SPRY_CHILD_SAFE int set_limit(const Limit& limit) {
  const std::uint64_t values[2] = {limit.soft, limit.hard};
  return raw_call(SYS_prlimit64, 0, limit.resource, values, nullptr);
}

SPRY_CHILD_SAFE int assume(const Identity& who) {
  int result = who.set_groups ? raw_call(call_setgroups, who.group_count, who.groups) : 0;
  if (result == 0) result = raw_call(call_setresgid, who.group, who.group, who.group);
  if (result == 0) result = raw_call(call_setresuid, who.user, who.user, who.user);
  return result;
}

SPRY_CHILD_SAFE bool set_attributes(Task& task) {
  const Plan& plan = task.plan;
  if (plan.scheduling != nullptr && !succeeds(task, Step::scheduling, schedule(*plan.scheduling))) {
    return false;
  }
  if (plan.close_others) close_from(task, 3, true);
  for (const Limit& limit : task.limits) {
    if (!succeeds(task, Step::limits, set_limit(limit))) return false;
  }
  if (plan.umask >= 0) raw_call(SYS_umask, plan.umask);
  return plan.identity == nullptr || succeeds(task, Step::identity, assume(*plan.identity));
}

SPRY_CHILD_SAFE int open_onto(const Action& action) {
  raw_call(SYS_close, action.descriptor);
  const int opened =
      sys::raw_retry(SYS_openat, AT_FDCWD, action.path, action.flags | O_LARGEFILE, action.mode);
  if (opened < 0 || opened == action.descriptor) return opened;
  const int result = raw_call(SYS_dup3, opened, action.descriptor, action.flags & O_CLOEXEC);
  raw_call(SYS_close, opened);
  return result;
}

SPRY_CHILD_SAFE bool perform(Task& task, const Action& action) {
  switch (action.kind) {
    case Action::Kind::open: return succeeds(task, Step::open, open_onto(action));
    case Action::Kind::close: raw_call(SYS_close, action.descriptor); break;
    case Action::Kind::close_from: close_from(task, action.descriptor, false); break;
    case Action::Kind::duplicate:
      return succeeds(task, Step::descriptors, duplicate(action.source, action.descriptor));
    case Action::Kind::enter_path:
      return succeeds(task, Step::directory, raw_call(SYS_chdir, action.path));
    case Action::Kind::enter_descriptor:
      return succeeds(task, Step::directory, raw_call(SYS_fchdir, action.descriptor));
    case Action::Kind::take_terminal:
      return succeeds(task, Step::terminal, take_terminal(action.descriptor));
  }
  return true;
}

SPRY_CHILD_SAFE int die_with_parent(const Task& task) {
  const int result = raw_call(SYS_prctl, PR_SET_PDEATHSIG, task.plan.death_signal);
  if (result < 0) return result;
  // A parent in another pid namespace shows as 0.
  const pid_t parent = raw_call(SYS_getppid);
  return parent == task.parent || parent == 0 ? 0 : -ESRCH;
}

SPRY_CHILD_SAFE int exec_at(const char* path, const Plan& plan) {
  return raw_call(SYS_execve, path, plan.argv, plan.envp);
}

}  // namespace

SPRY_CHILD_SAFE void carry_out(Task& task) {
  const Plan& plan = task.plan;
  set_dispositions(task);
  if (!join_job(task)) return;
  if (plan.directory >= 0 &&
      !succeeds(task, Step::directory, raw_call(SYS_fchdir, plan.directory))) {
    return;
  }
  if (!succeeds(task, Step::descriptors, apply_moves(task)) || !set_attributes(task)) return;
  for (const Action& action : task.actions) {
    if (!perform(task, action)) return;
  }
  if (plan.death_signal != 0 && !succeeds(task, Step::death_signal, die_with_parent(task))) return;
  if (plan.set_mask || task.restore_mask) {
    sys::change_mask(SIG_SETMASK, plan.set_mask ? plan.mask : task.mask_to_restore);
  }
  succeeds(task, Step::exec,
           plan.search_path != nullptr ? search_and_exec(plan, exec_at) : exec_at(plan.path, plan));
}

SPRY_CHILD_SAFE void run_child(Task* task) {
  task->ran = true;
  const bool reports = task->report_writer >= 0;
  if (!reports || succeeds(*task, Step::descriptors, protect_report_pipe(*task))) carry_out(*task);
  // A parent that hears from the pipe may take back the stack.
  if (reports && !task->runs_beside) {
    const int report[2] = {static_cast<int>(task->failure.step), task->failure.error};
    sys::raw_retry(SYS_write, task->report_writer, report, sizeof report);
  }
  // Should the report be lost, the status still tells a shell's story.
  for (;;) raw_call(SYS_exit_group, task->failure.error == ENOENT ? 127 : 126);
}

}  // namespace spry::spawn
