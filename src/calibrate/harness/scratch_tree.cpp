#include "calibrate/harness/scratch_tree.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <ctime>

#include "calibrate/harness/support.hpp"

namespace spry::calibrate {
namespace {

constexpr uid_t third_user = 4242;
constexpr time_t long_ago = 1'000'000'000;

std::string temporary_folder() {
  const char* folder = std::getenv("TMPDIR");
  if (folder != nullptr && folder[0] == '/') return folder;
  return access("/dev/shm", W_OK) == 0 ? "/dev/shm" : "/tmp";  // A disk would double the time.
}

std::vector<std::string> paths_in(const std::string& folder) {
  std::vector<std::string> paths;
  DIR* stream = opendir(folder.c_str());
  if (stream == nullptr) return paths;
  while (const dirent* entry = readdir(stream)) {
    const std::string name = entry->d_name;
    if (name != "." && name != "..") paths.emplace_back(folder + "/").append(name);
  }
  closedir(stream);
  std::sort(paths.begin(), paths.end());
  return paths;
}

void remove_tree(const std::string& path) {
  if (unlink(path.c_str()) == 0 || errno == ENOENT) return;
  chmod(path.c_str(), 0700);
  for (const std::string& inner : paths_in(path)) remove_tree(inner);
  rmdir(path.c_str());
}

bool create(const std::string& root, const std::string& path, const Entry& entry) {
  switch (entry.kind) {
    case Entry::Kind::directory: return mkdir(path.c_str(), 0700) == 0;
    case Entry::Kind::symbolic_link: return symlink(entry.content.c_str(), path.c_str()) == 0;
    case Entry::Kind::hard_link:
      return link((root + "/" + entry.content).c_str(), path.c_str()) == 0;
    case Entry::Kind::fifo: return mkfifo(path.c_str(), 0600) == 0;
    case Entry::Kind::file: break;
  }
  const int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  const ssize_t count = write(descriptor, entry.content.data(), entry.content.size());
  close(descriptor);
  return count == static_cast<ssize_t>(entry.content.size());
}

void set_metadata(const std::string& path, const Entry& entry, bool for_nobody, long serial) {
  if (entry.kind == Entry::Kind::hard_link) return;
  if (geteuid() == 0 && (for_nobody || entry.is_foreign)) {
    const uid_t owner = entry.is_foreign ? third_user : nobody;
    // A user namespace may lack these users. Both trees then stay root's alike.
    [[maybe_unused]] const int result = lchown(path.c_str(), owner, owner);
  }
  if (entry.kind != Entry::Kind::symbolic_link) chmod(path.c_str(), entry.mode);
  if (!entry.attribute.empty()) {
    lsetxattr(path.c_str(), entry.attribute.c_str(), entry.attribute_value.data(),
              entry.attribute_value.size(), 0);
  }
  // Some times tie in their seconds, or wholly.
  const timespec times[] = {{long_ago + serial, 7}, {long_ago + serial * 7 % 5, serial % 3}};
  utimensat(AT_FDCWD, path.c_str(), times, AT_SYMLINK_NOFOLLOW);
}

std::string describe_time(const timespec& moment) {
  constexpr time_t an_hour = 3600;
  if (std::abs(std::time(nullptr) - moment.tv_sec) < an_hour) return "now";
  return std::to_string(moment.tv_sec) + "." + std::to_string(moment.tv_nsec);
}

std::string describe_content(const std::string& path, const struct stat& status) {
  std::string content(static_cast<std::size_t>(status.st_size), '\0');
  if (S_ISLNK(status.st_mode)) {
    return readlink(path.c_str(), content.data(), content.size()) < 0 ? "?" : content;
  }
  const int descriptor = open(path.c_str(), O_RDONLY | O_NOATIME | O_CLOEXEC);
  if (descriptor < 0) return "unreadable " + std::to_string(content.size());
  const ssize_t size = read(descriptor, content.data(), content.size());
  close(descriptor);
  require(size == status.st_size, "read " + path);
  if (content.size() < 100) return shown(content);
  return std::to_string(content.size()) + "#" + std::to_string(std::hash<std::string>()(content));
}

void describe_tree(const std::string& path, std::size_t prefix, bool with_access_times,
                   std::string& text) {
  struct stat status;
  if (lstat(path.c_str(), &status) != 0) return;
  char line[256];
  std::snprintf(line, sizeof line, " %o %u:%u x%d ", status.st_mode, status.st_uid, status.st_gid,
                static_cast<int>(status.st_nlink));
  text += "." + path.substr(prefix) + line + describe_time(status.st_mtim);
  if (with_access_times && S_ISREG(status.st_mode)) text += " " + describe_time(status.st_atim);
  const ssize_t size = llistxattr(path.c_str(), line, sizeof line);
  if (size > 0) text += " " + std::string(line, static_cast<std::size_t>(size));
  if (S_ISREG(status.st_mode) || S_ISLNK(status.st_mode)) {
    text += " " + describe_content(path, status);
  }
  text += "\n";
  if (!S_ISDIR(status.st_mode)) return;
  for (const std::string& inner : paths_in(path)) {
    describe_tree(inner, prefix, with_access_times, text);
  }
}

}  // namespace

Entry file(std::string path, std::string content, mode_t mode) {
  return {Entry::Kind::file, std::move(path), std::move(content), mode};
}
Entry directory(std::string path, mode_t mode) {
  return {Entry::Kind::directory, std::move(path), "", mode};
}
Entry symbolic_link(std::string path, std::string target) {
  return {Entry::Kind::symbolic_link, std::move(path), std::move(target)};
}
Entry hard_link(std::string path, std::string target) {
  return {Entry::Kind::hard_link, std::move(path), std::move(target)};
}
Entry fifo(std::string path) { return {Entry::Kind::fifo, std::move(path)}; }

ScratchTree::ScratchTree() : outside_(temporary_folder() + "/spry-utilities-XXXXXX") {
  require(mkdtemp(outside_.data()) != nullptr, "make a folder in " + temporary_folder());
  chmod(outside_.c_str(), 0755);
  root_ = outside_ + "/tree";
}

ScratchTree::~ScratchTree() {
  clear();
  remove_tree(outside_);
}

void ScratchTree::clear() {
  if (is_mounted_) umount2(root_.c_str(), MNT_DETACH);
  is_mounted_ = false;
  for (const std::string& path : paths_in(outside_)) remove_tree(path);
}

void ScratchTree::make(const Tree& tree, bool for_nobody, std::size_t disk_size) {
  clear();
  require(mkdir(root_.c_str(), 0755) == 0, "make " + root_);
  if (disk_size != 0) {
    const std::string size = "size=" + std::to_string(disk_size);
    is_mounted_ =
        enter_private_mounts() && mount("tmpfs", root_.c_str(), "tmpfs", 0, size.c_str()) == 0;
    require(is_mounted_, "mount a tmpfs");
  }
  for (const Entry& entry : tree) {
    const std::string path = root_ + "/" + entry.path;
    require(create(root_, path, entry), "make " + path);
  }
  long serial = 0;
  for (auto entry = tree.rbegin(); entry != tree.rend(); ++entry) {
    set_metadata(root_ + "/" + entry->path, *entry, for_nobody, ++serial);
  }
  set_metadata(root_, directory(""), for_nobody, 0);
}

std::string ScratchTree::describe(bool with_access_times) const {
  std::string text;
  describe_tree(root_, root_.size(), with_access_times, text);
  if (paths_in(outside_).size() > 1) text += "and files outside the tree\n";
  return text;
}

bool enter_private_mounts() {
  static const bool entered =
      unshare(CLONE_NEWNS) == 0 && mount("none", "/", nullptr, MS_REC | MS_PRIVATE, nullptr) == 0;
  return entered;
}

}  // namespace spry::calibrate
