#include "spawn/launch.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>

#include <algorithm>
#include <atomic>
#include <climits>
#include <optional>

namespace spry::spawn {
namespace {

using sys::raw_call;

/// What is known about this system.
enum class Support : std::uint8_t {
  clone3,        ///< Assumed until refused. valgrind and qemu-user, which copy memory, refuse it.
  unproven,      ///< Only clone is left, and it may be emulated by a fork.
  shared_clone,  ///< clone has been seen to share memory.
  fork_only,
};

constinit std::atomic<Support> known_support = Support::clone3;

Support support() { return known_support.load(std::memory_order_relaxed); }
void learn(Support news) { known_support.store(news, std::memory_order_relaxed); }

/// Whether the release word has been seen to be cleared at an exec, as Linux does. clone(2)
/// promises that only at an exit, and gVisor does no more. Until then a pipe tells of the exec.
constinit std::atomic<bool> exec_clears_word = false;

/// How often a wait for exec looks whether the child has stopped.
constexpr long check_interval_ns = 20'000'000;
constexpr long first_interval_ns = 100'000;

}  // namespace

Failure Launch::begin(char* stack, Haste haste) {
  const Plan& plan = task_.plan;
  if (plan.pidfd != nullptr) *plan.pidfd = -1;
  int result = -ENOSYS;
  if (!plan.use_fork && plan.identity == nullptr) result = create_sharing(stack, haste);
  if (is_refusal(result)) result = create_reporting(false);
  if (result < 0) {
    // A clone that fails late has already written the number of a pidfd that it took back.
    if (plan.pidfd != nullptr) *plan.pidfd = -1;
    return {Step::create, -result};
  }
  pid_ = result;
  return {};
}

int Launch::create_sharing(char* stack, Haste haste) {
  const CloneRequest request = {.share_memory = true,
                                .stack = stack,
                                .release_word = stack != nullptr ? &release_word_ : nullptr,
                                .pidfd = task_.plan.pidfd};
  const auto attempt = [&](auto create) {
    task_.runs_beside = stack != nullptr;
    release_word_ = stack != nullptr ? 1 : 0;
    sys::Descriptor writer;
    // Should there be no descriptors to spare, finish() finds out by asking.
    if (stack != nullptr && haste == Haste::always && !exec_clears_word) open_report(writer);
    const int result = create();
    if (result < 0) close_report();
    return result;
  };
  if (support() == Support::clone3) {
    const int result = attempt([&] { return clone_without_handlers(request, task_); });
    if (!is_refusal(result)) return result;
    learn(Support::unproven);
  }
  if (support() == Support::unproven) {
    if (stack == nullptr || haste == Haste::if_known_safe) return create_unproven();
    // valgrind aborts on a child that runs beside its parent, so trying is no way to find out.
    const int shares = probe_shared_memory();
    if (shares < 0) return shares;
    learn(shares != 0 ? Support::shared_clone : Support::fork_only);
  }
  if (support() != Support::shared_clone) return -ENOSYS;
  return attempt([&] { return create_the_old_way(request); });
}

/// Asks for a vfork, but is ready for a fork.
int Launch::create_unproven() {
  const int result = create_reporting(true);
  if (result >= 0 || is_refusal(result))
    learn(task_.ran ? Support::shared_clone : Support::fork_only);
  return result;
}

int Launch::create_reporting(bool share_memory) {
  sys::Descriptor writer;
  if (const int result = open_report(writer); result < 0) return result;
  const int result = create_the_old_way({.share_memory = share_memory, .pidfd = task_.plan.pidfd});
  if (result < 0) close_report();
  return result;
}

int Launch::open_report(sys::Descriptor& writer) {
  int ends[2] = {-1, -1};
  if (const int result = raw_call(SYS_pipe2, ends, O_CLOEXEC); result < 0) return result;
  report_.reset(ends[0]);
  writer.reset(ends[1]);
  task_.report_reader = ends[0];
  task_.report_writer = ends[1];
  return 0;
}

/// For when no child is on its way any more.
void Launch::close_report() {
  report_.reset();
  task_.report_reader = task_.report_writer = -1;
  task_.runs_beside = false;
  release_word_ = 0;
}

int Launch::create_the_old_way(CloneRequest request) {
  std::optional<sys::BlockedSignals> blocked;
  task_.handlers_to_reset = task_.plan.caught_signals;
  if (task_.handlers_to_reset != 0) {
    task_.mask_to_restore = blocked.emplace(sys::all_signals).before();
    task_.restore_mask = true;
  }
  const int result = clone_with_handlers(request, task_);
  if (!is_refusal(result) || request.pidfd == nullptr) return result;
  request.pidfd = nullptr;
  return clone_with_handlers(request, task_);
}

bool Launch::await_release(long nanoseconds) const {
  timespec timeout = {0, nanoseconds};
  const auto released = [&] { return __atomic_load_n(&release_word_, __ATOMIC_ACQUIRE) == 0; };
  if (report_) {
    pollfd watched = {report_.get(), POLLIN, 0};
    const int ready = raw_call(SYS_ppoll, &watched, 1, &timeout, nullptr, 0);
    const bool is_failing = ready < 0 && ready != -EINTR;
    // If poll itself is failing, the read or the futex can do the waiting.
    if (!task_.runs_beside) return ready > 0 || (is_failing && nanoseconds > 0);
    // Another thread's child may be holding the pipe open.
    if (!is_failing) return ready > 0 || released();
  }
  // The kernel's wake-up does not reach a private futex.
  constexpr int shared_futex_wait = 0;
  if (nanoseconds > 0 && !released()) {
    raw_call(SYS_futex, &release_word_, shared_futex_wait, 1, &timeout);
  }
  return released();
}

/// setpgid gives EACCES for a child that has called exec. No group has this number, so nothing
/// changes. False if it cannot tell, as of a child in another session.
bool Launch::has_called_exec() const {
  const auto is_refused = [](pid_t pid) { return raw_call(SYS_setpgid, pid, INT_MAX) == -EACCES; };
  // If we are refused too, it is a seccomp filter that answers.
  return is_refused(pid_) && !is_refused(0);
}

bool Launch::settled() const { return await_release(0); }

void Launch::read_report() {
  int report[2] = {0, 0};
  if (sys::raw_retry(SYS_read, report_.get(), report, sizeof report) == sizeof report) {
    task_.failure = {static_cast<Step>(report[0]), report[1]};
  }
}

/// False if the child ended without letting go as it should.
bool Launch::await_exec_or_end(int& stop_signal) const {
  const bool will_be_told = report_ || exec_clears_word;
  for (long interval = will_be_told ? check_interval_ns : 0; !await_release(interval);
       interval = std::clamp(2 * interval, first_interval_ns, check_interval_ns)) {
    siginfo_t news = {};
    const int result =
        raw_call(SYS_waitid, P_PID, pid_, &news, WEXITED | WSTOPPED | WNOHANG | WNOWAIT, nullptr);
    const bool is_stopped = result == 0 && news.si_code == CLD_STOPPED;
    if (result == -ECHILD || (news.si_pid != 0 && !is_stopped && news.si_code != CLD_TRAPPED)) {
      return settled();
    }
    if (task_.runs_beside && has_called_exec()) break;
    if (is_stopped) {
      // Stopped before its exec, it would hold us for ever. It is stopped again afterwards.
      stop_signal = news.si_status;
      raw_call(SYS_kill, pid_, SIGCONT);
    }
  }
  return true;
}

Failure Launch::finish() {
  int stop_signal = 0;
  const bool released = await_exec_or_end(stop_signal);
  if (released && report_) {
    if (!task_.runs_beside) {
      read_report();
    } else if (__atomic_load_n(&release_word_, __ATOMIC_ACQUIRE) == 0 && has_called_exec()) {
      // After its exec it could no longer have reached the word.
      exec_clears_word = true;
    }
  }
  close_report();
  if (stop_signal != 0 && released && !task_.failure) raw_call(SYS_kill, pid_, stop_signal);
  return task_.failure;
}

}  // namespace spry::spawn
