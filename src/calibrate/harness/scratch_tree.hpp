#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

namespace spry::calibrate {

constexpr uid_t nobody = 65534;

struct Entry {
  enum class Kind { file, directory, symbolic_link, hard_link, fifo };

  Kind kind;
  std::string path;
  std::string content = {};  // For a link, its target.
  mode_t mode = 0644;
  bool is_foreign = false;     // Owned by a third user, if the tests run as root.
  std::string attribute = {};  // An extended attribute to set, where the file system has them.
  std::string attribute_value = {};
};

/// Directories come before what they hold.
using Tree = std::vector<Entry>;

Entry file(std::string path, std::string content = "", mode_t mode = 0644);
Entry directory(std::string path, mode_t mode = 0755);
Entry symbolic_link(std::string path, std::string target);
Entry hard_link(std::string path, std::string target);
Entry fifo(std::string path);

/// A temporary folder in which a tree can be made again and again, always at the same path.
class ScratchTree {
 public:
  ScratchTree();
  ScratchTree(const ScratchTree&) = delete;
  ScratchTree& operator=(const ScratchTree&) = delete;
  ~ScratchTree();

  /// Every entry gets times of its own, long ago.
  void make(const Tree& tree, bool for_nobody, std::size_t disk_size);

  /// A line for each entry: type, mode, owner, links, times, attributes and content. Times since
  /// the tree was made read "now".
  std::string describe(bool with_access_times) const;

  const std::string& root() const { return root_; }

  /// The folder above the root, which holds nothing else.
  const std::string& outside() const { return outside_; }

 private:
  void clear();

  std::string outside_;
  std::string root_;
  bool is_mounted_ = false;
};

/// Moves this process to a mount namespace of its own, if it may.
bool enter_private_mounts();

}  // namespace spry::calibrate
