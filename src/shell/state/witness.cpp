#include "shell/state/witness.hpp"

#include <linux/futex.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <ctime>
#include <iterator>
#include <new>
#include <utility>

#include "spawn/clone.hpp"
#include "sys/signals.hpp"

namespace spry::state::witness {
namespace {

using sys::raw_call;

/// What the two processes share. They use the compiler's atomics, since std::atomic's functions
/// are not safe in such a child.
struct Notes {
  pid_t shell;
  unsigned questions;                     // The shell adds one, and then sends SIGCONT.
  unsigned answers;                       // Equals `questions` once the senders are up to date.
  Senders senders[sys::last_signal + 1];  // Each plus one, so that 0 means none.
};

struct alignas(16) Stack {
  char bytes[4096];
};

Notes notes;
Stack* stack = nullptr;  // Made on first use, to keep a new shell's variables on few pages.
pid_t witness_pid = 0;
bool is_impossible = false;

/// False if none came in time.
SPRY_CHILD_SAFE bool note_a_signal(const timespec* patience) {
  const sys::SignalSet all = sys::all_signals;
  siginfo_t info;
  const int signal = sys::raw_retry(SYS_rt_sigtimedwait, &all, &info, patience, sizeof all);
  if (signal <= 0) return false;
  Senders& senders = notes.senders[signal];
  __atomic_store_n(&senders.last, info.si_pid + 1, __ATOMIC_SEQ_CST);
  if (__atomic_load_n(&senders.first, __ATOMIC_SEQ_CST) == 0)
    __atomic_store_n(&senders.first, info.si_pid + 1, __ATOMIC_SEQ_CST);
  return true;
}

SPRY_CHILD_SAFE int bear_witness(void* /*unused*/) {
  constexpr unsigned close_range_unshare = 2;
  raw_call(SYS_prctl, PR_SET_PDEATHSIG, SIGKILL);
  if (raw_call(SYS_getppid) != notes.shell) return 0;
  // If this fails it shares the shell's table, which keeps nothing open either.
  raw_call(sys::call_close_range, 0, ~0U, close_range_unshare);
  const timespec no_time{0, 0};
  while (note_a_signal(nullptr)) {
    unsigned asked = 0;
    do {
      asked = __atomic_load_n(&notes.questions, __ATOMIC_SEQ_CST);
    } while (note_a_signal(&no_time));
    __atomic_store_n(&notes.answers, asked, __ATOMIC_SEQ_CST);
    raw_call(SYS_futex, &notes.answers, FUTEX_WAKE, 1);
  }
  return 0;
}

/// The emulators that cannot run a child beside its parent also refuse clone3. Where that is
/// offered, it calls these arguments invalid.
bool can_share_memory() {
  return sys::has_raw_calls &&
         (raw_call(sys::call_clone3, nullptr, 0) == -EINVAL || spawn::probe_shared_memory() == 1);
}

/// Waits until it has noted every signal that was sent before this call, or is found dead.
void catch_up() {
  // This takes the lock that the kernel holds while it goes through a group with a signal.
  setpgid(witness_pid, getpgrp());
  const unsigned asked = __atomic_add_fetch(&notes.questions, 1, __ATOMIC_SEQ_CST);
  const timespec patience{0, 10'000'000};
  while (is_present()) {
    const unsigned answered = __atomic_load_n(&notes.answers, __ATOMIC_SEQ_CST);
    if (answered == asked) return;
    if (kill(witness_pid, SIGCONT) != 0) return;
    if (raw_call(SYS_futex, &notes.answers, FUTEX_WAIT, answered, &patience) == 0) continue;
    if (raw_call(SYS_wait4, witness_pid, nullptr, WNOHANG | __WALL, nullptr) != 0) forget();
  }
}

}  // namespace

bool is_present() { return witness_pid != 0; }

bool summon() {
  if (is_present()) return true;
  if (notes.shell == 0) is_impossible = !can_share_memory();
  notes.shell = getpid();
  if (stack == nullptr) stack = new (std::nothrow) Stack;
  if (is_impossible || stack == nullptr) return false;
  for (Senders& senders : notes.senders) senders = {};
  const sys::BlockedSignals blocked(sys::all_signals);
  // With no exit signal among the flags, only a wait that asks for such children finds it.
  const pid_t child =
      clone(bear_witness, std::end(stack->bytes), CLONE_VM | CLONE_FS | CLONE_FILES, nullptr);
  witness_pid = child > 0 ? child : 0;
  return is_present();
}

void dismiss() {
  if (!is_present() || kill(witness_pid, SIGKILL) != 0) return;
  sys::raw_retry(SYS_wait4, std::exchange(witness_pid, 0), nullptr, __WALL, nullptr);
}

void forget() { witness_pid = 0; }

std::optional<Senders> take_senders(int signal) {
  if (!is_present()) return std::nullopt;
  catch_up();
  Senders& senders = notes.senders[signal];
  const pid_t first = __atomic_exchange_n(&senders.first, 0, __ATOMIC_SEQ_CST);
  if (first == 0) return std::nullopt;
  return Senders{first - 1, __atomic_load_n(&senders.last, __ATOMIC_SEQ_CST) - 1};
}

}  // namespace spry::state::witness
