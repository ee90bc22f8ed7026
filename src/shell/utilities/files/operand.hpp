#pragma once

#include <sys/stat.h>

#include <string>
#include <string_view>

#include "shell/utilities/host.hpp"

namespace spry::utilities {

constexpr mode_t permission_bits = 0777;
constexpr mode_t special_bits = 07000;

/// What a path names, as found before anything is changed.
struct Operand {
  enum class State {
    doubtful,  // Only the real program may touch it.
    missing,
    missing_with_folder,
    present,  // A regular file, a directory or a symbolic link.
  };

  State state = State::doubtful;
  struct stat status = {};

  bool is_doubtful() const { return state == State::doubtful; }
  bool is_missing() const { return state == State::missing; }
  bool is_absent() const { return is_missing() || state == State::missing_with_folder; }
  bool is_present() const { return state == State::present; }
  bool is_file() const { return is_present() && S_ISREG(status.st_mode); }
  bool is_directory() const { return is_present() && S_ISDIR(status.st_mode); }
  bool is_link() const { return is_present() && S_ISLNK(status.st_mode); }
};

/// Looks at the operands of one call. A path that is not doubtful means the same to the *at calls
/// on `directory()` as it would to the real program. Paths are followed by a NUL.
class Surveyor {
 public:
  explicit Surveyor(Host& host) : directory_(host.directory()) {}

  int directory() const { return directory_; }

  /// Does not follow a final link. A trailing slash on anything but a directory is doubtful.
  Operand look(std::string_view path);

  /// Follows a final link. One that dangles is doubtful.
  Operand follow(std::string_view path);

  /// As `follow`, but /dev/null is present too.
  Operand follow_source(std::string_view path);

 private:
  Operand::State look_at_folder(std::string_view folder);

  int directory_;
  std::string known_folder_;  // The last one that was found sound.
};

/// Whether `path` ends in ".", ".." or is the root, and so is no entry that can be moved.
bool is_dot_or_root(std::string_view path);

/// Whether we may change the mode, times and group of the file.
bool is_ours(const struct stat& status);

bool may_write(int directory, const char* path);

/// Whether a write of our own could raise SIGXFSZ, which would strike the shell.
bool is_file_size_limited();

}  // namespace spry::utilities
