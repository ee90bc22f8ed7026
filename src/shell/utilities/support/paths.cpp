#include "shell/utilities/support/paths.hpp"

#include <fcntl.h>
#include <sys/statfs.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>

#include <cerrno>
#include <climits>
#include <cstdint>
#include <string>

namespace spry::utilities {
namespace {

// From the kernel's headers, which musl's build does not see.
constexpr long openat2_call = 437;
constexpr std::uint64_t resolve_no_magic_links = 0x02;
constexpr std::uint64_t resolve_no_links = 0x04;
constexpr std::uint32_t tmpfs_magic = 0x01021994;
constexpr std::uint32_t ramfs_magic = 0x858458f6;
constexpr std::uint32_t efivarfs_magic = 0xde5e81e4;

File open_resolving(int directory, const char* path, int flags, std::uint64_t resolve) {
  const std::uint64_t how[] = {static_cast<std::uint64_t>(flags), 0, resolve};
  return File::from_call(syscall(openat2_call, directory, path, how, sizeof how));
}

/// For kernels and sandboxes without openat2.
File open_without_links(int directory, const char* path, int flags) {
  const std::string_view whole = path;
  for (std::size_t slash = whole.find('/', 1); slash != std::string_view::npos;
       slash = whole.find('/', slash + 1)) {
    struct stat status;
    const std::string prefix(whole.substr(0, slash));
    if (fstatat(directory, prefix.c_str(), &status, AT_SYMLINK_NOFOLLOW) != 0) break;
    if (S_ISLNK(status.st_mode)) return {};
  }
  File file = File::from_call(openat(directory, path, flags | O_NOFOLLOW));
  return file.error() == ENOTDIR ? File() : std::move(file);  // A link may be the cause.
}

File open_outside_self(int directory, const char* path, int flags) {
  File file = open_resolving(directory, path, flags, resolve_no_links);
  if (file.error() == ENOSYS || file.error() == EPERM) {
    return open_without_links(directory, path, flags);
  }
  if (file.error() != ELOOP) return file;
  // Beyond a link even "no such file" is in doubt: /dev/fd/7 may exist for the child alone.
  file = open_resolving(directory, path, flags, resolve_no_magic_links);
  return file ? std::move(file) : File();
}

/// proc, sysfs, cgroup, tracefs and the many like them are known by having no room for files.
bool is_made_by_kernel(const File& file, const struct stat& status) {
  if (major(status.st_dev) != 0 || status.st_blocks != 0) return false;
  struct statfs system;
  if (fstatfs(file.descriptor(), &system) != 0) return true;
  const auto type = static_cast<std::uint32_t>(system.f_type);
  if (type == tmpfs_magic || type == ramfs_magic) return false;
  return system.f_blocks == 0 || type == efivarfs_magic;
}

bool is_plain(const struct stat& status) {
  return S_ISREG(status.st_mode) || is_null_device(status);
}

}  // namespace

File File::from_call(long result) { return {static_cast<int>(result), result < 0 ? errno : 0}; }

File open_path(int directory, const char* path, int flags, struct stat& status) {
  File file = open_outside_self(directory, path, flags | O_CLOEXEC);
  if (!file) return file;
  if (fstat(file.descriptor(), &status) != 0 || is_made_by_kernel(file, status)) return {};
  if (S_ISLNK(status.st_mode) && (flags & O_NOFOLLOW) == 0) return {};
  return file;
}

File open_plain_file(int directory, const char* path, int flags, struct stat& status) {
  if (fstatat(directory, path, &status, 0) != 0 || !is_plain(status)) return {};
  File file = open_path(directory, path, flags | O_NONBLOCK | O_NOCTTY, status);
  return file && is_plain(status) ? std::move(file) : File();
}

std::optional<std::string> read_link(int directory, const char* path) {
  char text[PATH_MAX];
  const ssize_t size = readlinkat(directory, path, text, sizeof text);
  if (size <= 0 || size == sizeof text) return std::nullopt;
  return std::string(text, static_cast<std::size_t>(size));
}

bool is_null_device(const struct stat& status) {
  return S_ISCHR(status.st_mode) && status.st_rdev == makedev(1, 3);
}

bool stat_endpoint(Host& host, int descriptor, struct stat& status) {
  const Endpoint endpoint = host.endpoint(descriptor);
  return endpoint.kind == Endpoint::Kind::kernel && fstat(endpoint.descriptor, &status) == 0;
}

}  // namespace spry::utilities
