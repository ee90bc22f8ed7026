#pragma once

#include <sys/stat.h>

#include <string_view>

#include "shell/utilities/host.hpp"

namespace spry::utilities {

inline constexpr Outcome unusual_tree = decline("large or unusual tree");

/// Visits a file and all below it, following no link below it. A folder's entries come in the order
/// of their inodes, which is the one in which cp makes their copies.
class TreeWalk {
 public:
  struct Entry {
    int folder;
    const char* name;       // In `folder`. For the top, its whole path.
    std::string_view path;  // Followed by a NUL.
    struct stat status;
    int depth;
  };

  /// False if a visit was, or if the tree is unreadable, too large, or not all on one device.
  bool walk(const Entry& entry);

 protected:
  /// The walk of a tree with more entries is wasted, so this is small beside the real one's work.
  explicit TreeWalk(int most_entries = 100) : room_(most_entries) {}
  ~TreeWalk() = default;

  /// These come before and after all that is below the entry.
  virtual bool enter(const Entry& entry) = 0;
  virtual bool leave(const Entry& /*entry*/) { return true; }

 private:
  bool walk_below(const Entry& entry);

  int room_;  // For all trees together.
};

}  // namespace spry::utilities
