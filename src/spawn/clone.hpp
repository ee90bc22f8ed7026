#pragma once

#include "spawn/task.hpp"

// The system calls that make a child. Each returns its pid, or -errno.

namespace spry::spawn {

/// How a child is to be made. The default is a plain fork.
struct CloneRequest {
  bool share_memory = false;

  /// With shared memory and no stack, the child runs on the caller's, which waits as for vfork.
  /// With a stack of child_stack_size bytes, the two run side by side.
  char* stack = nullptr;

  int* release_word = nullptr;  ///< Zeroed, with a futex wake, at an exit; on Linux at an exec too.
  int* pidfd = nullptr;
};

/// By clone3, which resets the child's signal handlers by itself.
int clone_without_handlers(const CloneRequest& request, Task& task);

/// By the older clone. The child starts with the parent's handlers.
int clone_with_handlers(const CloneRequest& request, Task& task);

/// Makes and reaps a child that raises no SIGCHLD. Returns 1 if it shared our memory, else 0.
int probe_shared_memory();

/// Whether a result means that the system does not offer the call, rather than lacking resources.
constexpr bool is_refusal(int result) {
  return result == -ENOSYS || result == -EINVAL || result == -EPERM || result == -EACCES;
}

}  // namespace spry::spawn
