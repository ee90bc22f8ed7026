#include <csignal>
#include <memory>

#include "api/c/lock.hpp"
#include "api/c/shell_command.hpp"
#include "spawn/foreground.hpp"
#include "spry/spry.h"
#include "sys/signals.hpp"

namespace spry::api {
namespace {

struct Interrupt {
  int signal;
  struct sigaction before;
};

// The first of several concurrent calls ignores these, and the last restores them.
constinit pthread_mutex_t interrupts_mutex = PTHREAD_MUTEX_INITIALIZER;
constinit Interrupt interrupts[] = {{SIGINT, {}}, {SIGQUIT, {}}};
constinit int callers = 0;

/// Returns the signals that were not ignored before.
sys::SignalSet ignore_interrupts() {
  const Lock lock(interrupts_mutex);
  struct sigaction ignore = {};
  ignore.sa_handler = SIG_IGN;
  sys::SignalSet heeded = 0;
  for (Interrupt& interrupt : interrupts) {
    if (callers == 0) sigaction(interrupt.signal, &ignore, &interrupt.before);
    if (interrupt.before.sa_handler != SIG_IGN) heeded |= spawn::signal_bit(interrupt.signal);
  }
  ++callers;
  return heeded;
}

void restore_signals(sys::SignalSet mask) {
  {
    const Lock lock(interrupts_mutex);
    if (--callers == 0) {
      for (const Interrupt& each : interrupts) sigaction(each.signal, &each.before, nullptr);
    }
  }
  sys::change_mask(SIG_SETMASK, mask);
}

/// All that a call holds while it waits.
struct Call {
  spawn::Foreground& child;
  PlainCommand& plain;
  sys::SignalSet mask;
};

/// This code is built without exceptions, so a cancellation runs none of its destructors.
void abandon(void* argument) {
  const auto& call = *static_cast<const Call*>(argument);
  kill(call.child.pid(), SIGKILL);
  sys::raw_retry(SYS_wait4, call.child.pid(), nullptr, 0, nullptr);
  std::destroy_at(&call.child);
  std::destroy_at(&call.plain);
  restore_signals(call.mask);
}

/// Takes no local's address: ASan would keep that frame's poison after a cancellation.
void wait_for_status(pid_t pid, int& status) {
  while (waitpid(pid, &status, 0) < 0) {
    status = -1;
    if (errno != EINTR) return;
  }
}

void wait_cancellably(Call& call, int& status) {
  pthread_cleanup_push(abandon, &call);
  wait_for_status(call.child.pid(), status);
  pthread_cleanup_pop(0);
}

int run(const char* command) {
  spawn::Plan setup;
  setup.default_signals = ignore_interrupts();
  setup.mask = sys::change_mask(SIG_BLOCK, spawn::signal_bit(SIGCHLD));
  setup.set_mask = true;

  int status = -1;
  int error = 0;
  PlainCommand plain;
  const auto attempt = [&](const spawn::Plan& plan) {
    spawn::Foreground child(plan);
    Call call = {child, plain, setup.mask};
    if (child.pid() > 0) wait_cancellably(call, status);
    error = errno;
    return child.finish();
  };
  if (const spawn::Failure failure = attempt_command(command, setup, plain, attempt)) {
    status = failure.step == spawn::Step::exec ? no_shell_status : -1;
    error = failure.error;
  }
  restore_signals(setup.mask);
  errno = error;
  return status;
}

}  // namespace
}  // namespace spry::api

int spry_system(const char* command) {
  // POSIX always has a shell, even at a moment when no process can be made.
  return command == nullptr ? 1 : spry::api::run(command);
}
