#pragma once

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <optional>
#include <string>
#include <utility>

#include "shell/utilities/host.hpp"
#include "sys/descriptor.hpp"

namespace spry::utilities {

/// An open descriptor, or the errno value that says why there is none.
class File {
 public:
  /// The error for what only the real program may open.
  static constexpr int unsuitable = 4096;

  File() = default;
  /// Takes the result of a call that sets errno.
  static File from_call(long result);
  static File failure(int error) { return {-1, error}; }

  explicit operator bool() const { return static_cast<bool>(descriptor_); }
  int descriptor() const { return descriptor_.get(); }
  int error() const { return error_; }

  /// Returns 0 or an errno value, which may be the first news of a write that failed.
  [[nodiscard]] int close() { return ::close(descriptor_.release()) == 0 ? 0 : errno; }

 private:
  File(int descriptor, int error) : descriptor_(descriptor), error_(error) {}

  sys::Descriptor descriptor_;
  int error_ = unsuitable;
};

/// Opens `path` and fills in `status`, unless the path could mean something else to a real child:
/// the shell's descriptors and directory are not the ones that /proc/self and /dev/fd show.
/// `flags` must not create or truncate.
File open_path(int directory, const char* path, int flags, struct stat& status);

/// As `open_path`, for a regular file or /dev/null. Nothing else is opened, since opening alone
/// disturbs a FIFO or a device.
File open_plain_file(int directory, const char* path, int flags, struct stat& status);

std::optional<std::string> read_link(int directory, const char* path);

bool is_null_device(const struct stat& status);

inline bool is_same_file(const struct stat& one, const struct stat& other) {
  return one.st_ino == other.st_ino && one.st_dev == other.st_dev;
}

/// Fills in `status` if the utility's `descriptor` is one of the kernel's.
bool stat_endpoint(Host& host, int descriptor, struct stat& status);

}  // namespace spry::utilities
