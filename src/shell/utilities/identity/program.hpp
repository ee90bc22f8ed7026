#pragma once

#include <sys/stat.h>

#include <cstdint>

#include "shell/utilities/host.hpp"

namespace spry::utilities {

/// Tells a file from others, and from itself before any change. The device is no part of it, since
/// its number may differ after a boot.
struct FileStamp {
  static FileStamp of(const struct stat& status) {
    return {status.st_ino, status.st_size,
            status.st_ctim.tv_sec * 1'000'000'000 + status.st_ctim.tv_nsec};
  }

  bool operator==(const FileStamp&) const = default;

  ino_t inode = 0;
  std::int64_t size = 0;
  std::int64_t changed = 0;  // In nanoseconds.
};

/// What the file of a real program shows.
struct Program {
  const char* unfit = nullptr;  // Why it may never be imitated.
  Model model;                  // Its release, as far as that can be read.
  FileStamp stamp;              // Of the machine code, where a script leads to that.
  bool runs_grep = false;       // It is the script egrep or fgrep.
};

Program examine(const Utility& utility, const char* path);

}  // namespace spry::utilities
