#pragma once

#include <sys/types.h>

#include <optional>

/// Nothing in a signal says whether it was sent to the shell alone or to its whole process group,
/// where it would have killed a forked subshell. The witness tells: it is a child in that group
/// which shares the shell's memory, holds no descriptor, and only notes what it is sent.
/// `wait` does not see it, it raises no SIGCHLD, and it dies with the shell.
namespace spry::state::witness {

/// Who sent a signal first and last. Signals merge while they are pending, so two processes that
/// get the same ones may not see the same senders.
struct Senders {
  bool overlap(const Senders& other) const {
    return first == other.first || first == other.last || last == other.first || last == other.last;
  }

  pid_t first;
  pid_t last;
};

bool is_present();

/// False where the system cannot make such a child.
bool summon();

/// Ends and reaps it, if it is present.
void dismiss();

/// For a forked child: it is the parent's.
void forget();

/// Who has sent it `signal` before this call. Each is told once.
std::optional<Senders> take_senders(int signal);

}  // namespace spry::state::witness
