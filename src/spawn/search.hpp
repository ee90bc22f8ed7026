#pragma once

#include <sys/stat.h>

#include <array>
#include <cstdint>
#include <string_view>

#include "base/buffer.hpp"
#include "spawn/candidates.hpp"

namespace spry::spawn {

struct Found {
  int error;  ///< 0, ENOENT, or EACCES if only files that cannot be run were seen.
  struct stat status;
};

/// A few programs that the kernel has lately said may be run, so that it need not be asked again
/// while their files stay the same. Only for a process whose credentials do not change.
class KnownRunnable {
 public:
  bool has(std::uint64_t print) const { return prints_[print % prints_.size()] == print; }
  void add(std::uint64_t print) { prints_[print % prints_.size()] = print; }

 private:
  std::array<std::uint64_t, 61> prints_{};
};

/// Finds the first regular file called `name` that the effective user may run, and replaces the
/// contents of `path_out` with its path. Relative entries start at `directory`, or AT_FDCWD.
Found find_program(std::string_view path_list, std::string_view name, int directory,
                   Buffer& path_out, KnownRunnable* known = nullptr);

}  // namespace spry::spawn
