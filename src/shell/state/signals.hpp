#pragma once

#include <atomic>
#include <csignal>
#include <cstdint>

/// The process's signal dispositions, and the signals that wait to be acted on. These are
/// globals because a handler has no other way to reach them, and a process has one set.
namespace spry::state::signals {

constexpr int highest = 64;

using Set = std::uint64_t;
constexpr Set bit(int signal) { return Set{1} << static_cast<unsigned>(signal - 1); }

enum class Disposition : std::uint8_t { standard, ignored, caught };

namespace detail {
extern std::atomic<Set> pending;
extern volatile std::sig_atomic_t shielding;
}  // namespace detail

/// The caught signals that have arrived and have not been taken.
inline Set pending() { return detail::pending.load(std::memory_order_relaxed); }

/// Of the `outlived()` signals that have come since the last call, those that are known to have
/// been sent to the whole process group: the keyboard's, and those that the witness got too.
Set take_sent_to_group();

/// A signal that is pending only because of `catch_fatal`, and so ends the shell; 0 if there is
/// none.
int pending_fatal();

/// Those of `pending()` that should cut a wait short: SIGINT, the fatal, and those with a trap.
Set pending_with_action();

void take(int signal);

/// Does nothing to a signal that was ignored when a non-interactive shell started.
void set_disposition(int signal, Disposition disposition);

bool was_ignored_on_entry(int signal);
bool is_ignored(int signal);

/// For an interactive shell: from now on `signals` are caught where they would be standard.
/// Programs and subshells still get the standard action.
void survive(Set signals);
void stop_surviving(Set signals);

/// For bash's EXIT trap: whether to catch the signals that would otherwise kill the shell.
/// Returns the choice before.
bool catch_fatal(bool catches);

/// For job control: the shell ignores exactly these where they would be standard, and so do the
/// children that stay in its process group, which nobody could continue.
void mute(Set signals);

/// Those that a job, or a program that replaces the shell, must be told not to ignore.
Set muted();

/// Signals that are caught, whether for a trap, by `survive` or by `catch_fatal`.
Set caught();

/// Those that the shell lives through, and that would kill a forked subshell.
Set outlived();

/// Every signal that may have a handler.
Set with_handlers();

/// Signals that programs must be told to ignore, since the shell itself cannot.
Set ignored_only_in_children();

/// Whether SIGCHLD is to wake the relay.
void hear_of_children(bool hears);

/// Call before making a child: if SIGCHLD is ignored, its status would be lost.
void keep_child_statuses();

/// For a forked subshell: caught signals get their standard action, and none is pending.
void reset_for_subshell();

/// For a nested shell that has just got a process: what is ignored now was so on entry.
void start_new_shell();

/// For a new shell: signals that its parent had blocked would never reach a trap or a program.
void unblock_all();

/// Ends the process as `signal` would.
[[noreturn]] void die_by(int signal);

/// Blocks every signal for a scope.
class Blocked {
 public:
  Blocked();
  Blocked(const Blocked&) = delete;
  Blocked& operator=(const Blocked&) = delete;
  ~Blocked();

  /// Sleeps until a handler has run or a child has changed state.
  void await_signal_or_child() const;

 private:
  sigset_t previous_{};
};

/// bash's rule for waiting on a foreground child: a SIGINT ends the shell or subshell only if the
/// child dies of it too. A trap for it runs either way.
class InterruptDeferral {
 public:
  explicit InterruptDeferral(bool applies);
  InterruptDeferral(const InterruptDeferral&) = delete;
  InterruptDeferral& operator=(const InterruptDeferral&) = delete;
  ~InterruptDeferral();

  void note_ending(int wait_status);

 private:
  bool applies_;
  bool has_killed_child_ = false;
};

/// Within its scope, SIGPIPE and SIGXFSZ raised by our own writes do not reach the shell.
class WriteShield {
 public:
  WriteShield();
  WriteShield(const WriteShield&) = delete;
  WriteShield& operator=(const WriteShield&) = delete;
  ~WriteShield() { detail::shielding = 0; }

  /// The signal that would have ended a separate process, or 0.
  static int raised();
};

}  // namespace spry::state::signals
