#include <fcntl.h>

#include <cerrno>
#include <vector>

#include "shell/utilities/files/folder_maker.hpp"
#include "shell/utilities/files/mode.hpp"
#include "shell/utilities/files/names.hpp"
#include "shell/utilities/files/operand.hpp"
#include "shell/utilities/identity/quirks.hpp"
#include "shell/utilities/list.hpp"
#include "shell/utilities/support/options.hpp"
#include "shell/utilities/support/paths.hpp"

namespace spry::utilities {
namespace {

constexpr LongOption mkdir_options[] = {{"parents", 'p'}, {"mode", 'm'}};
constexpr LongOption rmdir_options[] = {{"parents", 'p'}, {"ignore-fail-on-non-empty", '\1'}};

Outcome make_folders(Progress& progress, Arguments paths, bool parents,
                     std::optional<mode_t> mode) {
  FolderMaker maker(progress, std::nullopt);
  for (const std::string_view operand : paths) {
    const std::string path(operand);
    bool is_new = true;
    const bool exists =
        parents ? maker.make_with_parents(path, mode, is_new) : maker.make(path, mode);
    // A default ACL may have taken bits away.
    if (exists && is_new && mode) maker.settle_mode(path, *mode, permission_bits | S_ISVTX);
    if (progress.has_declined()) break;
  }
  return progress.outcome();
}

struct FolderRemover {
  /// Returns whether it is gone.
  bool remove(const std::string& path, std::string_view action) const {
    if (unlinkat(progress.host().directory(), path.c_str(), AT_REMOVEDIR) == 0) {
      progress.note_change();
      return true;
    }
    const int error = errno;
    if (error == ENOTEMPTY && ignores_content) return false;
    if (error == ENOTEMPTY || error == ENOENT) progress.expect_failure(path);
    const bool is_plainer =
        error == ENOTDIR && progress.host().has(quirk::rmdir_knows_parent_is_link);
    progress.fail(is_plainer ? "failed to remove" : action, path, error);
    return false;
  }

  void remove_with_parents(std::string path) const {
    if (!remove(path, "failed to remove") || !parents) return;
    while (without_trailing_slashes(path).find('/') != std::string_view::npos) {
      path = std::string(folder_of(path));
      if (!remove(path, "failed to remove directory")) return;
    }
  }

  Progress& progress;
  bool parents = false;
  bool ignores_content = false;
};

/// The real one also excuses other errors, if it then finds that the folder has content.
bool can_fail_only_for_content(int directory, std::string_view path, bool parents) {
  while (true) {
    const std::string folder(folder_of(path));
    struct stat status;
    if (fstatat(directory, folder.c_str(), &status, 0) != 0) return errno == ENOENT;
    if ((status.st_mode & S_ISVTX) != 0 || !may_write(directory, folder.c_str())) return false;
    if (!parents || without_trailing_slashes(path).find('/') == std::string_view::npos) return true;
    path = folder_of(path);
    if (is_dot_or_root(path)) return false;
  }
}

}  // namespace

Outcome run_mkdir(Host& host, Arguments arguments) {
  Options options(host, arguments, "pm:", mkdir_options);
  bool parents = false;
  std::optional<mode_t> mode;
  while (const char option = options.next()) {
    if (option == Options::unknown) return unknown_option;
    parents |= option == 'p';
    if (option != 'm') continue;
    mode = absolute_mode(options.value(), S_IFDIR, host.umask());
    if (!mode || (*mode & ~S_ISVTX & ~077U) != S_IRWXU) return decline("unusual mode");
  }
  if (options.operands().empty()) return unsupported_operands;

  Surveyor surveyor(host);
  std::vector<std::string_view> wanted;
  for (const std::string_view path : options.operands()) {
    const Operand operand = surveyor.follow(path);
    if (operand.is_doubtful() || path.size() > FolderMaker::longest_path) return doubtful_operand;
    if (parents && operand.is_directory()) continue;
    if ((parents && operand.is_present()) || (mode && is_dot_or_root(path))) return would_fail;
    wanted.push_back(path);
  }
  // The real one changes the umask, so that it can enter the parents that it makes.
  if (parents && !wanted.empty() && (host.umask() & S_IRWXU) != 0) return decline("unusual umask");
  Progress progress(host, arguments);
  return make_folders(progress, wanted, parents, mode);
}

Outcome run_rmdir(Host& host, Arguments arguments) {
  Options options(host, arguments, "p", rmdir_options);
  Progress progress(host, arguments);
  FolderRemover remover = {progress};
  while (const char option = options.next()) {
    if (option == Options::unknown) return unknown_option;
    (option == 'p' ? remover.parents : remover.ignores_content) = true;
  }
  if (options.operands().empty()) return unsupported_operands;
  Surveyor surveyor(host);
  for (const std::string_view path : options.operands()) {
    const Operand operand = surveyor.look(path);
    if (is_dot_or_root(path) || (!operand.is_directory() && !operand.is_absent())) {
      return doubtful_operand;
    }
    if (remover.ignores_content &&
        !can_fail_only_for_content(surveyor.directory(), path, remover.parents)) {
      return doubtful_operand;
    }
  }
  for (const std::string_view path : options.operands()) {
    remover.remove_with_parents(std::string(path));
    if (progress.has_declined()) break;
  }
  return progress.outcome();
}

}  // namespace spry::utilities
