#pragma once

#include <sys/types.h>

#include <optional>

/// Nothing in a signal says whether it was sent to the shell alone or to its whole process group,
/// where it would have killed a forked subshell. The witness tells: it is a child in that group
/// which shares the shell's memory, holds no descriptor, and only notes what it is sent.
/// `wait` does not see it, it raises no SIGCHLD, and it dies with the shell.
namespace spry::state::witness {

bool is_present();

/// False where the system cannot make such a child.
bool summon();

/// Ends and reaps it, if it is present.
void dismiss();

/// For a forked child: it is the parent's.
void forget();

/// Who last sent it `signal`, of all that were sent before this call. Each is told once.
std::optional<pid_t> take_sender(int signal);

}  // namespace spry::state::witness
