#pragma once

// The encoding of waitpid's status. glibc has macros for it, but musl has none.

namespace spry::sys {

constexpr int status_of_exit(int code) { return code << 8; }

constexpr int status_of_death(int signal, bool dumped_core) {
  return signal | (dumped_core ? 0x80 : 0);
}

}  // namespace spry::sys
