#include "spawn/search.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

#include "sys/access.hpp"

namespace spry::spawn {
namespace {

bool may_run(int directory, const char* path, const struct stat& status) {
  if ((status.st_mode & (S_IXUSR | S_IXGRP | S_IXOTH)) == 0) return false;
  // Only the kernel knows about ACLs and noexec mounts. If it will not say, exec decides.
  return sys::check_access(directory, path, X_OK, AT_EACCESS) != EACCES;
}

}  // namespace

Found find_program(std::string_view path_list, std::string_view name, int directory,
                   Buffer& path_out) {
  Found found = {ENOENT, {}};
  PathCandidates candidates(path_list, name);
  while (const char* path = candidates.next()) {
    if (fstatat(directory, path, &found.status, 0) != 0 || !S_ISREG(found.status.st_mode)) continue;
    if (may_run(directory, path, found.status)) {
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
