#include "shell/utilities/files/folder_maker.hpp"

#include <fcntl.h>

#include <cerrno>

#include "shell/utilities/files/names.hpp"
#include "shell/utilities/files/operand.hpp"
#include "shell/utilities/files/quoting.hpp"
#include "shell/utilities/support/locale.hpp"
#include "shell/utilities/support/missing.hpp"

namespace spry::utilities {

/// Returns 0 or an errno value.
int FolderMaker::try_to_make(const std::string& path, std::optional<mode_t> mode) {
  Host& host = progress_.host();
  const bool lifts_umask = mode && (*mode & host.umask()) != 0;
  const mode_t mask = lifts_umask ? umask(0) : 0;
  const int error =
      mkdirat(host.directory(), path.c_str(), mode.value_or(permission_bits)) == 0 ? 0 : errno;
  if (lifts_umask) umask(mask);
  if (error == 0) progress_.note_change();
  return error;
}

bool FolderMaker::make(const std::string& path, std::optional<mode_t> mode) {
  const int error = try_to_make(path, mode);
  if (error == 0) return true;
  // That is how a script finds a lock taken. The quotation marks depend on the locale.
  Host& host = progress_.host();
  if (error == EEXIST && (locale_of(host, Category::ctype) == Locale::c || goes_to_null(host, 2) ||
                          is_surely_c_utf8(host))) {
    progress_.expect_failure(path);
  }
  return fail("cannot create directory ", path, error);
}

bool FolderMaker::make_with_parents(const std::string& path, std::optional<mode_t> mode,
                                    bool& is_new) {
  int error = try_to_make(path, mode);
  if (const std::string parent(folder_of(path));
      error == ENOENT && parent != "." && parent != "/") {
    if (!make_with_parents(parent, parents_mode_, is_new)) return false;
    error = try_to_make(path, mode);
  }
  is_new = error == 0;
  // Another job of a parallel build may have been first.
  struct stat status;
  return is_new ||
         (fstatat(progress_.host().directory(), path.c_str(), &status, 0) == 0 &&
          S_ISDIR(status.st_mode)) ||
         fail("cannot create directory ", path, error);
}

bool FolderMaker::settle_mode(const std::string& path, mode_t mode, mode_t bits) {
  const int directory = progress_.host().directory();
  struct stat status;
  if (fstatat(directory, path.c_str(), &status, 0) == 0) {
    if (((status.st_mode ^ mode) & bits) == 0) return true;
    if (fchmodat(directory, path.c_str(), mode | (status.st_mode & ~bits), 0) == 0) {
      progress_.note_change();
      return true;
    }
  }
  return fail("cannot change permissions of ", path, errno);
}

bool FolderMaker::fail(std::string_view action, std::string_view path, int error) {
  progress_.fail(std::string(action) + locale_quoted(progress_.host(), path), error);
  return false;
}

}  // namespace spry::utilities
