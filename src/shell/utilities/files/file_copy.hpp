#pragma once

#include <fcntl.h>
#include <sys/stat.h>

#include <string_view>

#include "shell/utilities/files/operand.hpp"
#include "shell/utilities/files/progress.hpp"
#include "shell/utilities/support/paths.hpp"

// What cp and install have in common.
namespace spry::utilities {

inline constexpr Outcome large_copy = decline("large or sparse file");
inline constexpr Outcome unusual_metadata = decline("ACL or special mode");

/// Counts what one call would copy.
class CopyBudget {
 public:
  /// False if the real program would be about as quick, or would look for holes.
  bool take(const struct stat& status);

 private:
  off_t total_ = 0;
};

/// The copying of one file's bytes. Each step tells `progress` of its failure, and returns false.
/// Paths are followed by a NUL.
class FileCopy {
 public:
  FileCopy(Progress& progress, std::string_view from, std::string_view to)
      : progress_(progress), from_(from), to_(to) {}

  bool open_source();

  /// `flags` either create the copy or empty it. With `force`, one that cannot be emptied is
  /// removed.
  bool open_copy(int flags, mode_t mode, bool force = false);

  bool copy_content();
  bool copy_times();
  bool close_copy();

  /// As it was before it was read.
  const struct stat& source() const { return status_; }
  int copy() const { return copy_.descriptor(); }

 private:
  bool copy_by_blocks();
  bool fail(std::string_view action, int error);

  Progress& progress_;
  std::string_view from_;
  std::string_view to_;
  File source_;
  File copy_;
  struct stat status_ = {};
};

}  // namespace spry::utilities
