#include "api/core/process.hpp"

#include <sys/ioctl.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>

#include "api/core/pipe.hpp"
#include "spawn/engine.hpp"
#include "sys/raw.hpp"
#include "sys/wait_status.hpp"

namespace spry::api {
namespace {

using sys::raw_call;
using sys::raw_retry;

int wait_for(const Process& process, int options, siginfo_t& news) {
  constexpr int by_pidfd = 3;
  news = {};
  if (process.pid < 0) return ECHILD;
  options |= WEXITED;
  if (process.pidfd >= 0) {
    const int result = raw_retry(SYS_waitid, by_pidfd, process.pidfd, &news, options, nullptr);
    if (result == 0 || result == -ECHILD) return -result;
  }
  return -raw_retry(SYS_waitid, P_PID, process.pid, &news, options, nullptr);
}

int as_wait_status(const siginfo_t& news) {
  if (news.si_code == CLD_EXITED) return sys::status_of_exit(news.si_status);
  return sys::status_of_death(news.si_status, news.si_code == CLD_DUMPED);
}

/// Since Linux 6.15 a pidfd keeps the status of a child that other code reaped, or that nobody
/// did because SIGCHLD is ignored.
bool recover_status(int pidfd, int& status) {
  struct Information {
    std::uint64_t mask;
    std::uint64_t cgroup;
    std::uint32_t ids[11];
    std::int32_t exit_status;
  };
  constexpr std::uint64_t has_exit_status = 8;
  constexpr unsigned long request = _IOWR(0xFF, 11, Information);
  constexpr int patience_ms = 1000;

  for (int attempt = 0; attempt < 2; ++attempt) {
    Information information = {has_exit_status, 0, {}, 0};
    const int result = raw_call(SYS_ioctl, pidfd, request, &information);
    if (result == 0 && (information.mask & has_exit_status) != 0) {
      status = information.exit_status;
      return true;
    }
    if (result < 0 && result != -ESRCH) break;
    // The status is recorded a moment after waiters are woken; a hang-up follows it.
    pollfd hang_up = {pidfd, 0, 0};
    if (attempt == 0) Deadline::after(patience_ms).poll({&hang_up, 1});
  }
  return false;
}

}  // namespace

spawn::Failure start(spawn::Plan plan, Process& process) {
  process = {};
  plan.pidfd = &process.pidfd;
  const spawn::Started started = spawn::start(plan);
  process = {started.pid, above_standard(process.pidfd)};
  return started.failure;
}

int await_end(const Process& process, Deadline deadline) {
  constexpr int longest_nap_ms = 16;
  const int options = deadline.is_never() ? WNOWAIT : WNOWAIT | WNOHANG;
  pollfd ended = {process.pidfd, POLLIN, 0};
  for (int nap_ms = 1;; nap_ms = std::min(nap_ms * 2, longest_nap_ms)) {
    siginfo_t news;
    const int error = wait_for(process, options, news);
    if (error == ECHILD || news.si_pid != 0) return 0;
    if (error != 0) return error;
    if (deadline.has_passed()) return ETIMEDOUT;
    const Deadline wake = ended.fd >= 0 ? deadline : deadline.earlier(Deadline::after(nap_ms));
    const int outcome = wake.poll({&ended, 1});
    if (outcome != 0 && outcome != ETIMEDOUT) return outcome;
    // A pidfd that is ready with nothing to reap, as under a tracer, must not make us spin.
    ended.fd = -1;
  }
}

int reap(Process& process, int& status) {
  siginfo_t news;
  int error = wait_for(process, 0, news);
  if (error == 0) status = as_wait_status(news);
  const sys::Descriptor pidfd(process.pidfd);
  if (error == ECHILD && pidfd && recover_status(pidfd.get(), status)) error = 0;
  process = {};
  return error;
}

int send_signal(const Process& process, int signal, bool to_group) {
  siginfo_t news;
  if (wait_for(process, WNOWAIT | WNOHANG, news) == ECHILD) return ESRCH;
  if (to_group) return -raw_call(SYS_kill, -process.pid, signal);
  if (process.pidfd >= 0) {
    const int result = raw_call(sys::call_pidfd_send_signal, process.pidfd, signal, nullptr, 0);
    if (result == 0 || result == -ESRCH) return -result;
  }
  return -raw_call(SYS_kill, process.pid, signal);
}

int Crew::await_end(Deadline deadline) const {
  for (const Process& member : members) {
    if (const int error = api::await_end(member, deadline)) return error;
  }
  return 0;
}

int Crew::send_signal(int signal) const {
  if (members.empty()) return ESRCH;
  const pid_t leader = members[0].pid;
  // Asked first: a member that joined the group in between would otherwise be missed.
  const bool leader_in_group = first_leads_group && raw_call(SYS_getpgid, leader) == leader;
  int verdict = first_leads_group ? api::send_signal(members[0], signal, true) : ESRCH;
  const bool group_has_it = verdict == 0;
  for (const Process& member : members) {
    if (group_has_it &&
        (member.pid == leader ? leader_in_group : raw_call(SYS_getpgid, member.pid) == leader)) {
      continue;
    }
    const int error = api::send_signal(member, signal, false);
    if (verdict != 0 && error != ESRCH) verdict = error;
  }
  return verdict;
}

void Crew::ask_to_end() const {
  send_signal(SIGTERM);
  send_signal(SIGCONT);
}

void Crew::kill_after(Deadline deadline) const {
  await_end(deadline);
  send_signal(SIGKILL);
}

}  // namespace spry::api
