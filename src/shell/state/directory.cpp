#include "shell/state/directory.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstdlib>

#include "base/text.hpp"
#include "shell/state/listing.hpp"

namespace spry::state {
namespace {

bool same_file(const struct stat& a, const struct stat& b) {
  return a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

std::optional<std::string> path_from_proc(int handle, const struct stat& directory) {
  char path[PATH_MAX];
  const std::string link = concatenate({"/proc/self/fd/", Decimal(handle)});
  const ssize_t size = readlink(link.c_str(), path, sizeof path - 1);
  if (size <= 0 || path[0] != '/') return std::nullopt;
  path[size] = '\0';
  struct stat named {};
  const bool is_right = stat(path, &named) == 0 ? same_file(named, directory) : errno == EACCES;
  return is_right ? std::optional<std::string>(path) : std::nullopt;
}

std::optional<std::string> name_within(int parent, const struct stat& child) {
  Listing listing(parent, ".");
  while (const auto entry = listing.next()) {
    struct stat status {};
    if (entry->name != "." && entry->name != ".." &&
        fstatat(parent, entry->name.data(), &status, AT_SYMLINK_NOFOLLOW) == 0 &&
        same_file(status, child)) {
      return std::string(entry->name);
    }
  }
  errno = ENOENT;
  return std::nullopt;
}

/// For when /proc is missing, or the path is longer than the kernel will report.
std::optional<std::string> path_by_climbing(int handle, struct stat here) {
  std::string path;
  sys::Descriptor parent;
  for (;; handle = parent.get()) {
    parent.reset(openat(handle, "..", O_PATH | O_CLOEXEC));
    struct stat above {};
    if (!parent || fstat(parent.get(), &above) != 0) return std::nullopt;
    if (same_file(above, here)) return path.empty() ? "/" : path;
    const auto name = name_within(parent.get(), here);
    if (!name) return std::nullopt;
    path = concatenate({"/", *name, path});
    here = above;
  }
}

}  // namespace

sys::Descriptor make_private(sys::Descriptor descriptor) {
  if (!descriptor || descriptor.get() >= first_private_descriptor) return descriptor;
  sys::Descriptor moved(fcntl(descriptor.get(), F_DUPFD_CLOEXEC, first_private_descriptor));
  return moved ? std::move(moved) : std::move(descriptor);
}

std::optional<std::string> Directory::physical_path() const {
  if (handle() == AT_FDCWD) {
    char path[256];  // A larger frame would cost a new shell a page fault.
    if (getcwd(path, sizeof path) != nullptr) return path;
    if (errno != ERANGE && errno != ENAMETOOLONG) return std::nullopt;
  }
  return path_of(handle());
}

[[gnu::noinline]] std::optional<std::string> Directory::path_of(int here) {
  struct stat status {};
  if (fstatat(here, "", &status, AT_EMPTY_PATH) != 0) return std::nullopt;
  if (auto path = path_from_proc(here, status)) return path;
  return path_by_climbing(here, status);
}

int Directory::change(const char* path, bool must_be_undoable) {
  auto place = make_ref<Place>();
  if (*path == '\0') return ENOENT;
  if (must_be_undoable) {
    // The final dot makes the kernel check search permission, as chdir would.
    const std::string inside = concatenate({path, "/."});
    sys::Descriptor opened(openat(handle(), inside.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
    if (!opened) return errno;
    place->handle = make_private(std::move(opened));
  } else {
    make_real();
    if (chdir(path) != 0) return errno;
  }
  place_ = std::move(place);
  return 0;
}

void Directory::set_logical_path(std::string_view path) {
  if (logical_path() == path) return;
  // The shell around a nested one keeps its own path.
  if (place_ && place_->is_shared()) {
    if (handle() == AT_FDCWD) {
      place_ = {};
    } else if (change(".", true) != 0) {
      return;
    }
  }
  if (!place_) place_ = make_ref<Place>();
  place_->path = path;
}

void Directory::make_real() {
  if (handle() != AT_FDCWD && fchdir(handle()) == 0) place_->handle.reset();
}

}  // namespace spry::state
