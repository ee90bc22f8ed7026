#pragma once

#include <sys/types.h>

#include <optional>

#include "sys/descriptor.hpp"

/// A child cannot be handed to another process, but its status can. This passes it to a subshell
/// that has forked while waiting for that child. It does so from the SIGCHLD handler, since the
/// shell may by then be blocked on that very subshell.
namespace spry::state::relay {

/// Open it before making the child, so that nothing can fail afterwards.
class Line {
 public:
  /// False if there is no room for another.
  bool open();

  /// In the child's parent, before the fork.
  void send_status_of(pid_t child);

  /// After the fork, in the subshell. Empty if the shell has gone.
  std::optional<int> receive();

  int descriptor() const { return receiver_.get(); }
  explicit operator bool() const { return static_cast<bool>(sender_); }

 private:
  sys::Descriptor sender_;
  sys::Descriptor receiver_;
};

/// For the handler.
void look_for_ended();

/// For a child that has been reaped, which the handler then cannot find.
void note_reaped(pid_t child, int wait_status);

/// For a forked child: they are the parent's.
void forget();

}  // namespace spry::state::relay
