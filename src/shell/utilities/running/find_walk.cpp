#include "shell/utilities/running/find_walk.hpp"

#include <fcntl.h>
#include <sys/statfs.h>

#include <algorithm>
#include <vector>

#include "base/arena.hpp"
#include "base/stack_guard.hpp"
#include "shell/utilities/files/listing.hpp"

namespace spry::utilities::finding {
namespace {

constexpr int folder_flags = O_RDONLY | O_DIRECTORY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC;

/// Below this depth, a folder is closed while one inside it is read.
constexpr std::int64_t most_open_folders = 12;

// fts reads this many names at a time, and puts over so many in the order of their inodes.
constexpr std::size_t names_in_batch = 100'000;
constexpr std::size_t most_unsorted_names = 10'000;

struct Name {
  const char* text;
  ino_t inode;
  mode_t type;
};

bool gains_from_inode_order(const File& folder) {
  constexpr std::uint32_t cifs = 0xFF534D42;
  constexpr std::uint32_t nfs = 0x6969;
  constexpr std::uint32_t tmpfs = 0x01021994;
  struct statfs system;
  if (fstatfs(folder.descriptor(), &system) != 0) return true;
  const auto type = static_cast<std::uint32_t>(system.f_type);
  return type != cifs && type != nfs && type != tmpfs;
}

/// Returns 0 or an errno value.
int read_names(const File& folder, Arena& arena, std::vector<Name>& names) {
  Listing listing(folder);
  while (listing.next()) {
    names.push_back({arena.copy(listing.name()).data(), listing.inode(), listing.type()});
  }
  for (std::span rest(names); rest.size() > most_unsorted_names;) {
    const std::span batch = rest.first(std::min(rest.size(), names_in_batch));
    if (gains_from_inode_order(folder)) std::ranges::stable_sort(batch, {}, &Name::inode);
    rest = rest.subspan(batch.size());
  }
  // That is the error for a folder that has been removed, which reads as empty.
  return listing.error() == ENOENT ? 0 : listing.error();
}

}  // namespace

struct Walk::Folder {
  Entry& entry;
  Folder* parent;
  std::size_t path_size;
  File file;
};

int Entry::learn_status() {
  if (has_status) return 0;
  has_status = (follows && fstatat(folder, name, &status, 0) == 0) ||
               fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) == 0;
  if (!has_status) return errno;
  type = status.st_mode & S_IFMT;
  return 0;
}

File open_folder(const Entry& entry) {
  return File::from_call(
      openat(entry.folder, entry.name, folder_flags | (entry.follows ? 0 : O_NOFOLLOW)));
}

void Walk::start_at(std::string_view operand) {
  path_ = operand;
  Entry entry{.folder = host_.directory(),
              .name = operand.data(),
              .path = path_,
              .start_size = operand.size(),
              .follows = route_.following != Following::never};
  if (const int error = entry.learn_status()) return fail(entry, error);
  start_device_ = entry.status.st_dev;
  arrive(entry, nullptr);
}

void Walk::offer(Entry& entry) {
  if (entry.depth >= route_.least_depth && !has_stopped_) visit(entry);
}

bool Walk::is_own_ancestor(const Entry& entry, const Folder* parent) {
  while (parent != nullptr && !is_same_file(parent->entry.status, entry.status)) {
    parent = parent->parent;
  }
  if (parent != nullptr) find_loop(entry.path, entry.path.substr(0, parent->path_size));
  return parent != nullptr;
}

void Walk::arrive(Entry& entry, Folder* parent) {
  if (++pulse_ == 0) host_.tick();
  if (entry.type == 0 || entry.type == S_IFDIR || (entry.type == S_IFLNK && entry.follows)) {
    if (const int error = entry.learn_status()) {
      fail(entry, error);
      entry.type = 0;
    }
  }
  if (entry.type != S_IFDIR) return offer(entry);
  if (is_own_ancestor(entry, parent)) return;
  if (!route_.contents_first) offer(entry);
  const bool is_elsewhere = route_.keeps_to_device && entry.status.st_dev != start_device_;
  entry.is_reported = false;
  if (entry.depth < route_.most_depth && !entry.is_pruned && !is_elsewhere && !has_stopped_) {
    stack_is_low() ? on_fresh_stack([&] { enter(entry, parent); }) : enter(entry, parent);
  }
  if (route_.contents_first) offer(entry);
}

void Walk::enter(Entry& entry, Folder* parent) {
  Folder folder{entry, parent, path_.size(), open_folder(entry)};
  if (!folder.file) return fail(entry, folder.file.error());
  // The way back is by "..", which a link or a folder without search permission does not offer.
  const bool leaves_parent = entry.depth > most_open_folders && !entry.follows &&
                             faccessat(folder.file.descriptor(), ".", X_OK, 0) == 0;
  if (leaves_parent) parent->file = {};
  go_through(folder);
  if (!leaves_parent) return;
  parent->file = File::from_call(openat(folder.file.descriptor(), "..", folder_flags));
  entry.folder = parent->file.descriptor();
  struct stat status;
  if (fstat(entry.folder, &status) == 0 && is_same_file(status, parent->entry.status)) return;
  fail(entry, ENOENT);
  stop();
}

void Walk::go_through(Folder& folder) {
  Arena arena(1024);
  std::vector<Name> names;
  const int error = read_names(folder.file, arena, names);
  const bool has_slash = path_.ends_with('/');
  for (const Name& name : names) {
    if (has_stopped_) break;
    path_.append(has_slash ? "" : "/").append(name.text);
    Entry entry{.folder = folder.file.descriptor(),
                .name = name.text,
                .path = path_,
                .start_size = folder.entry.start_size,
                .depth = folder.entry.depth + 1,
                .type = name.type,
                .follows = route_.following == Following::always};
    arrive(entry, &folder);
    path_.resize(folder.path_size);
  }
  folder.entry.path = path_;
  if (error != 0) fail(folder.entry, error);
}

}  // namespace spry::utilities::finding
