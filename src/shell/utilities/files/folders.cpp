#include <fcntl.h>

#include <cerrno>
#include <vector>

#include "shell/utilities/files/names.hpp"
#include "shell/utilities/files/operand.hpp"
#include "shell/utilities/files/progress.hpp"
#include "shell/utilities/files/quoting.hpp"
#include "shell/utilities/list.hpp"
#include "shell/utilities/support/options.hpp"
#include "shell/utilities/support/paths.hpp"

namespace spry::utilities {
namespace {

constexpr LongOption mkdir_options[] = {{"parents", 'p'}};

// This bounds the recursion of make_with_parents.
constexpr std::size_t longest_path = 1024;

/// Returns 0 or an errno value.
int make_folder(Progress& progress, const char* path) {
  if (mkdirat(progress.host().directory(), path, 0777) != 0) return errno;
  progress.note_change();
  return 0;
}

void fail_to_make(Progress& progress, std::string_view path, int error) {
  progress.fail("cannot create directory " + locale_quoted(progress.host(), path), error);
}

bool make_with_parents(Progress& progress, const std::string& path) {
  int error = make_folder(progress, path.c_str());
  if (const std::string parent(folder_of(path));
      error == ENOENT && parent != "." && parent != "/") {
    if (!make_with_parents(progress, parent)) return false;
    error = make_folder(progress, path.c_str());
  }
  // Another job of a parallel build may have been first.
  struct stat status;
  if (error == 0 || (fstatat(progress.host().directory(), path.c_str(), &status, 0) == 0 &&
                     S_ISDIR(status.st_mode))) {
    return true;
  }
  fail_to_make(progress, path, error);
  return false;
}

}  // namespace

Outcome run_mkdir(Host& host, Arguments arguments) {
  Options options(host, arguments, "p", mkdir_options);
  bool parents = false;
  while (const char option = options.next()) {
    if (option == Options::unknown) return unknown_option;
    parents = true;
  }
  if (options.operands().empty()) return unsupported_operands;

  Surveyor surveyor(host);
  std::vector<std::string_view> wanted;
  for (const std::string_view path : options.operands()) {
    const Operand operand = surveyor.follow(path);
    if (operand.is_doubtful() || path.size() > longest_path) return doubtful_operand;
    if (parents && operand.is_directory()) continue;
    if (operand.is_present()) return would_fail;
    wanted.push_back(path);
  }
  // The real one changes the umask, so that it can enter the parents that it makes.
  if (parents && !wanted.empty() && (host.umask() & S_IRWXU) != 0) return decline("unusual umask");

  Progress progress(host, arguments);
  for (const std::string_view path : wanted) {
    if (parents) {
      make_with_parents(progress, std::string(path));
    } else if (const int error = make_folder(progress, path.data())) {
      fail_to_make(progress, path, error);
    }
    if (progress.has_declined()) break;
  }
  return progress.outcome();
}

Outcome run_rmdir(Host& host, Arguments arguments) {
  Options options(host, arguments, "");
  if (options.next() != Options::end) return unknown_option;
  if (options.operands().empty()) return unsupported_operands;
  Surveyor surveyor(host);
  for (const std::string_view path : options.operands()) {
    if (is_dot_or_root(path) || !surveyor.look(path).is_directory()) return doubtful_operand;
  }
  Progress progress(host, arguments);
  for (const std::string_view path : options.operands()) {
    if (unlinkat(surveyor.directory(), path.data(), AT_REMOVEDIR) == 0) {
      progress.note_change();
    } else {
      progress.fail("failed to remove", path, errno);
    }
    if (progress.has_declined()) break;
  }
  return progress.outcome();
}

}  // namespace spry::utilities
