#include "shell/state/signals.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <bit>
#include <cerrno>
#include <utility>

#include "shell/state/flow.hpp"
#include "shell/state/relay.hpp"
#include "shell/state/witness.hpp"

namespace spry::state::signals {

std::atomic<Set> detail::pending{0};
volatile std::sig_atomic_t detail::shielding = 0;

namespace {

constexpr Set raised_by_writes = bit(SIGPIPE) | bit(SIGXFSZ);

constexpr Set harmless = bit(SIGCHLD) | bit(SIGWINCH) | bit(SIGURG) | bit(SIGCONT) | bit(SIGTSTP) |
                         bit(SIGTTIN) | bit(SIGTTOU);

// Those that the processor raises are left out, since their handler must not return.
constexpr Set fatal_by_default = bit(SIGHUP) | bit(SIGINT) | bit(SIGABRT) | bit(SIGUSR1) |
                                 bit(SIGUSR2) | bit(SIGALRM) | bit(SIGTERM) | bit(SIGXCPU) |
                                 bit(SIGVTALRM) | raised_by_writes;

std::atomic<Set> arrivals{0};  // Those that `take_sent_to_group` has yet to look at.
std::atomic<Set> from_keyboard{0};
volatile witness::Senders senders[highest + 1];  // Of `arrivals`.
std::atomic<Set> wanted{0};  // Caught for the shell's sake, not merely for a WriteShield.
volatile std::sig_atomic_t shielded_signal = 0;
volatile std::sig_atomic_t defers_interrupt = 0;
volatile std::sig_atomic_t has_deferred_interrupt = 0;

Set inspected = 0;
Set ignored_on_entry = 0;
Set ignored = 0;
Set trapped = 0;
Set survived = 0;
Set fatal = 0;
Set shielded = 0;
Set relayed = 0;
Set silenced = 0;
bool is_interactive = false;  // Or a subshell of such a shell.

void install_simple(int signal, void (*handler)(int)) {
  struct sigaction action {};
  action.sa_handler = handler;
  sigaction(signal, &action, nullptr);
}

void note_arrival(int signal) {
  detail::pending |= bit(signal);
  arrivals |= bit(signal);
}

void on_signal(int signal, siginfo_t* info, void* /*context*/) {
  const int saved_errno = errno;
  if (signal == SIGCHLD) relay::look_for_ended();
  if (detail::shielding != 0 && (bit(signal) & raised_by_writes) != 0 && info->si_pid == getpid()) {
    shielded_signal = signal;
  } else if (const bool defers = signal == SIGINT && defers_interrupt != 0;
             defers || (wanted & bit(signal)) != 0) {
    if ((arrivals & bit(signal)) == 0) senders[signal].first = info->si_pid;
    senders[signal].last = info->si_pid;
    const bool has_key = signal == SIGINT || signal == SIGQUIT;
    if (has_key && info->si_code == SI_KERNEL) from_keyboard |= bit(signal);
    if (defers) {
      has_deferred_interrupt = 1;
    } else {
      note_arrival(signal);
    }
  } else if (signal != SIGCHLD) {
    install_simple(signal, SIG_DFL);
    kill(getpid(), signal);
  }
  errno = saved_errno;
}

// Without SA_RESTART, so that `read` and `wait` return to run the trap.
void install_handler(int signal) {
  struct sigaction action {};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO;
  sigfillset(&action.sa_mask);
  sigaction(signal, &action, nullptr);
}

void inspect(int signal) {
  if ((inspected & bit(signal)) != 0) return;
  inspected |= bit(signal);
  struct sigaction action {};
  if (sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_IGN) {
    ignored_on_entry |= bit(signal);
    ignored |= bit(signal);
  }
}

/// Makes the kernel's disposition agree with the sets above.
void apply(int signal) {
  const Set mask = bit(signal);
  const bool ignores = (ignored & mask) != 0;
  const bool is_wanted = !ignores && ((trapped | survived | fatal) & mask) != 0;
  if (is_wanted) wanted |= mask;
  if ((relayed & mask) != 0) {
    install_handler(signal);
  } else if (ignores || (silenced & ~trapped & mask) != 0) {
    install_simple(signal, signal == SIGCHLD ? SIG_DFL : SIG_IGN);
  } else if (is_wanted || (shielded & mask) != 0) {
    install_handler(signal);
  } else {
    install_simple(signal, SIG_DFL);
  }
  if (!is_wanted) wanted &= ~mask;
}

void apply_each(Set signals) {
  for (; signals != 0; signals &= signals - 1) {
    const int signal = std::countr_zero(signals) + 1;
    inspect(signal);
    apply(signal);
  }
}

/// Gives them a handler that acts as the default would, outside the scopes that ask otherwise.
void shield(Set signals) {
  if ((shielded & signals) == signals) return;
  shielded |= signals;
  apply_each(signals);
}

}  // namespace

Set take_sent_to_group() {
  const Set arrived = arrivals.exchange(0) & outlived();
  Set sent = from_keyboard.fetch_and(~arrived) & arrived;
  for (Set left = arrived; left != 0; left &= left - 1) {
    const int signal = std::countr_zero(left) + 1;
    // One that was aimed at the shell's children, as by `pkill -P`, must not count for a later one.
    const witness::Senders ours{senders[signal].first, senders[signal].last};
    const std::optional<witness::Senders> theirs = witness::take_senders(signal);
    if (theirs && theirs->overlap(ours)) sent |= bit(signal);
  }
  return sent;
}

int pending_fatal() {
  const Set waiting = pending() & fatal & ~trapped & ~survived;
  return waiting != 0 ? std::countr_zero(waiting) + 1 : 0;
}

Set pending_with_action() { return pending() & (trapped | fatal | bit(SIGINT)); }

void take(int signal) {
  if ((arrivals & bit(signal)) != 0) take_sent_to_group();
  from_keyboard &= ~bit(signal);
  detail::pending &= ~bit(signal);
}

bool was_ignored_on_entry(int signal) {
  if (signal == SIGCHLD) return false;
  inspect(signal);
  return !is_interactive && (ignored_on_entry & bit(signal)) != 0;
}

bool is_ignored(int signal) {
  inspect(signal);
  return (ignored & bit(signal)) != 0;
}

void set_disposition(int signal, Disposition disposition) {
  if (signal == SIGKILL || signal == SIGSTOP || was_ignored_on_entry(signal)) return;
  const Set mask = bit(signal);
  inspected |= mask;
  if ((ignored & mask) != 0) witness::take_senders(signal);  // It notes ignored ones too.
  ignored = disposition == Disposition::ignored ? ignored | mask : ignored & ~mask;
  trapped = disposition == Disposition::caught ? trapped | mask : trapped & ~mask;
  apply(signal);
}

void survive(Set signals) {
  is_interactive = true;
  survived |= signals;
  apply_each(signals);
}

void stop_surviving(Set signals) {
  survived &= ~signals;
  apply_each(signals);
}

bool catch_fatal(bool catches) {
  const Set before = std::exchange(fatal, catches ? fatal_by_default : 0);
  apply_each(before ^ fatal);
  return before != 0;
}

void mute(Set signals) { apply_each(std::exchange(silenced, signals) ^ signals); }

Set muted() { return silenced & ~ignored; }

Set caught() { return wanted; }

Set outlived() { return wanted & (trapped | survived) & ~harmless; }

Set with_handlers() { return wanted | shielded | relayed; }

Set ignored_only_in_children() { return ignored & bit(SIGCHLD); }

void hear_of_children(bool hears) {
  const Set chosen = hears ? bit(SIGCHLD) : 0;
  apply_each(std::exchange(relayed, chosen) ^ chosen);
}

void keep_child_statuses() {
  if ((inspected & bit(SIGCHLD)) == 0) set_disposition(SIGCHLD, Disposition::standard);
}

void reset_for_subshell() {
  const Set changed = trapped | survived | fatal;
  trapped = survived = fatal = 0;
  apply_each(changed);
  detail::pending = 0;
  arrivals = 0;
  from_keyboard = 0;
  has_deferred_interrupt = 0;
  witness::forget();
  relay::forget();
}

void start_new_shell() {
  ignored_on_entry = ignored;
  is_interactive = false;
}

void unblock_all() {
  const sigset_t none{};
  sigprocmask(SIG_SETMASK, &none, nullptr);
}

void die_by(int signal) {
  witness::dismiss();
  install_simple(signal, SIG_DFL);
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, signal);
  sigprocmask(SIG_UNBLOCK, &only, nullptr);
  kill(getpid(), signal);
  _exit(status_signal_base + signal);
}

Blocked::Blocked() {
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, &previous_);
}

Blocked::~Blocked() { sigprocmask(SIG_SETMASK, &previous_, nullptr); }

void Blocked::await_signal_or_child() const {
  const bool has_handler = (with_handlers() & bit(SIGCHLD)) != 0;
  if (!has_handler) install_handler(SIGCHLD);
  sigset_t awake = previous_;
  sigdelset(&awake, SIGCHLD);
  sigsuspend(&awake);
  if (!has_handler) install_simple(SIGCHLD, SIG_DFL);
}

InterruptDeferral::InterruptDeferral(bool applies) : applies_(applies && survived == 0) {
  if (!applies_) return;
  defers_interrupt = 1;
  shield(bit(SIGINT));
}

InterruptDeferral::~InterruptDeferral() {
  if (!applies_) return;
  defers_interrupt = 0;
  if (has_deferred_interrupt == 0) return;
  has_deferred_interrupt = 0;
  if (has_killed_child_) {
    if ((wanted & bit(SIGINT)) == 0) die_by(SIGINT);
    note_arrival(SIGINT);
    return;
  }
  from_keyboard &= ~bit(SIGINT);
  witness::take_senders(SIGINT);
  detail::pending |= trapped & bit(SIGINT);
}

void InterruptDeferral::note_ending(int wait_status) {
  has_killed_child_ |= WIFSIGNALED(wait_status) && WTERMSIG(wait_status) == SIGINT;
}

WriteShield::WriteShield() {
  shield(raised_by_writes);
  shielded_signal = 0;
  detail::shielding = 1;
}

int WriteShield::raised() { return shielded_signal; }

}  // namespace spry::state::signals
