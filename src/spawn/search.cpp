#include "spawn/search.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <bit>
#include <cerrno>

#include "base/text.hpp"
#include "sys/access.hpp"

namespace spry::spawn {
namespace {

/// Never 0. The path stands for the mount.
std::uint64_t print_of(std::string_view path, const struct stat& status) {
  std::uint64_t print = hash_text(path);
  const auto mix = [&](auto... values) {
    ((print = (std::rotl(print, 29) ^ static_cast<std::uint64_t>(values)) * 0x9E3779B97F4A7C15U),
     ...);
  };
  mix(status.st_dev, status.st_ino, status.st_mode, status.st_uid, status.st_gid,
      status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
  return print | 1U;
}

bool may_run(int directory, const char* path, const struct stat& status, KnownRunnable* known) {
  if ((status.st_mode & (S_IXUSR | S_IXGRP | S_IXOTH)) == 0) return false;
  const std::uint64_t print = known != nullptr && *path == '/' ? print_of(path, status) : 0;
  if (print != 0 && known->has(print)) return true;
  // Only the kernel knows about ACLs and noexec mounts. If it will not say, exec decides.
  const int error = sys::check_access(directory, path, X_OK, AT_EACCESS);
  if (error == 0 && print != 0) known->add(print);
  return error != EACCES;
}

}  // namespace

Found find_program(std::string_view path_list, std::string_view name, int directory,
                   Buffer& path_out, KnownRunnable* known) {
  Found found = {ENOENT, {}};
  PathCandidates candidates(path_list, name);
  while (const char* path = candidates.next()) {
    if (fstatat(directory, path, &found.status, 0) != 0 || !S_ISREG(found.status.st_mode)) continue;
    if (may_run(directory, path, found.status, known)) {
      path_out.clear();
      path_out.append(path);
      found.error = 0;
      break;
    }
    found.error = EACCES;
  }
  return found;
}

}  // namespace spry::spawn
