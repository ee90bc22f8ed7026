#pragma once

#include <cstddef>
#include <string_view>

#include "base/buffer.hpp"
#include "shell/utilities/support/paths.hpp"

namespace spry::utilities {

/// Reads the entries of an open directory, apart from "." and ".." unless those are asked for.
class Listing {
 public:
  explicit Listing(const File& directory, bool has_dots = false)
      : descriptor_(directory.descriptor()), has_dots_(has_dots) {}

  /// Reads to the end now, so that `next` is not affected by changes to the directory.
  void read_all() {
    while (read_more()) continue;
  }

  /// False at the end, or on an error.
  bool next();

  /// Followed by a NUL, and valid until `next`.
  std::string_view name() const { return name_; }

  /// The S_IFMT bits of the entry's mode, or 0 if they cannot be found.
  mode_t type() const;

  ino_t inode() const { return inode_; }
  int error() const { return error_; }

 private:
  bool read_more();

  int descriptor_;
  bool has_dots_;
  Buffer records_;
  std::size_t position_ = 0;
  std::string_view name_;
  ino_t inode_ = 0;
  unsigned char type_ = 0;
  bool is_read_ = false;
  int error_ = 0;
};

}  // namespace spry::utilities
