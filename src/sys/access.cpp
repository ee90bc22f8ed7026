#include "sys/access.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>

#include "sys/raw.hpp"

namespace spry::sys {
namespace {

bool belongs_to_group(gid_t group) {
  if (group == getegid()) return true;
  const int most = std::max(getgroups(0, nullptr), 0);
  auto* groups = static_cast<gid_t*>(std::calloc(static_cast<std::size_t>(most), sizeof(gid_t)));
  const int count = groups != nullptr ? std::max(getgroups(most, groups), 0) : 0;
  const bool belongs = std::count(groups, groups + count, group) > 0;
  std::free(groups);
  return belongs;
}

int check_permission_bits(int directory, const char* path, int mode) {
  struct stat status {};
  if (fstatat(directory, path, &status, 0) != 0) return errno;
  unsigned granted = status.st_mode;
  if (geteuid() == 0) {
    const bool may_run = S_ISDIR(status.st_mode) || (granted & (S_IXUSR | S_IXGRP | S_IXOTH)) != 0;
    granted = R_OK | W_OK | (may_run ? X_OK : 0);
  } else if (geteuid() == status.st_uid) {
    granted >>= 6;
  } else if (belongs_to_group(status.st_gid)) {
    granted >>= 3;
  }
  return (static_cast<unsigned>(mode) & ~granted) == 0 ? 0 : EACCES;
}

}  // namespace

int check_access(int directory, const char* path, int mode, int flags) {
  if (flags != 0) {
    if (faccessat(directory, path, mode, flags) == 0) return 0;
    if (errno != EPERM) return errno;
    // The older call knows only the real ids.
    if (geteuid() != getuid() || getegid() != getgid()) {
      const bool is_filtered = faccessat(AT_FDCWD, "/", F_OK, flags) != 0 && errno == EPERM;
      return is_filtered ? check_permission_bits(directory, path, mode) : EPERM;
    }
  }
  // Not through libc: glibc makes the newer call even without flags.
  return -raw_call(SYS_faccessat, directory, path, mode);
}

}  // namespace spry::sys
