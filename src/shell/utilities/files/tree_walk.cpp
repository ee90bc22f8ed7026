#include "shell/utilities/files/tree_walk.hpp"

#include <fcntl.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "shell/utilities/files/listing.hpp"
#include "shell/utilities/files/names.hpp"

namespace spry::utilities {

bool TreeWalk::walk(const Entry& entry) {
  return enter(entry) && (!S_ISDIR(entry.status.st_mode) || walk_below(entry)) && leave(entry);
}

bool TreeWalk::walk_below(const Entry& entry) {
  constexpr int deepest = 24;
  constexpr int flags = O_RDONLY | O_DIRECTORY | O_CLOEXEC;
  struct stat top;
  const File folder = entry.depth == 0
                          ? open_path(entry.folder, entry.name, flags, top)
                          : File::from_call(openat(entry.folder, entry.name, flags | O_NOFOLLOW));
  if (!folder || entry.depth > deepest) return false;
  std::vector<std::string> names;
  std::vector<std::pair<ino_t, std::size_t>> order;
  Listing listing(folder);
  while (listing.next()) {
    if (--room_ < 0) return false;
    const std::pair place(listing.inode(), names.size());
    order.insert(std::ranges::upper_bound(order, place), place);
    names.emplace_back(listing.name());
  }
  if (listing.error() != 0) return false;
  for (const auto& [inode, index] : order) {
    const std::string path = path_in(entry.path, names[index]);
    Entry inner = {folder.descriptor(), names[index].c_str(), path, {}, entry.depth + 1};
    if (fstatat(inner.folder, inner.name, &inner.status, AT_SYMLINK_NOFOLLOW) != 0) return false;
    const bool is_mount =
        S_ISDIR(inner.status.st_mode) && inner.status.st_dev != entry.status.st_dev;
    if (is_mount || !walk(inner)) return false;
  }
  return true;
}

}  // namespace spry::utilities
