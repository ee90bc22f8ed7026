#include <fcntl.h>

#include <cerrno>
#include <optional>

#include "shell/utilities/files/attributes.hpp"
#include "shell/utilities/files/file_copy.hpp"
#include "shell/utilities/files/folder_maker.hpp"
#include "shell/utilities/files/mode.hpp"
#include "shell/utilities/files/names.hpp"
#include "shell/utilities/files/placement.hpp"
#include "shell/utilities/files/quoting.hpp"
#include "shell/utilities/list.hpp"
#include "shell/utilities/system/accounts.hpp"
#include "sys/access.hpp"

namespace spry::utilities {
namespace {

constexpr LongOption install_options[] = {
    {"directory", 'd'},           {"group", 'g'}, {"mode", 'm'},
    {"no-target-directory", 'T'}, {"owner", 'o'}, {"preserve-timestamps", 'p'},
    {"target-directory", 't'}};
constexpr mode_t installed_mode = 0755;

struct InstallRequest {
  bool makes_folders = false;
  bool makes_parents = false;
  bool keeps_times = false;
  std::optional<std::string_view> mode;
  Owner owner;
  Target target;

  bool changes_owner() const { return (owner.user & owner.group) != Owner::unchanged; }
};

/// Returns null, or the reason to decline.
const char* parse_install(Options& options, InstallRequest& request) {
  while (const char option = options.next()) {
    switch (option) {
      case 'c': break;
      case 'd': request.makes_folders = true; break;
      case 'D': request.makes_parents = true; break;
      case 'm': request.mode = options.value(); break;
      case 'p': request.keeps_times = true; break;
      case 'o':
      case 'g': {
        const std::optional<id_t> id =
            (option == 'o' ? Accounts::users() : Accounts::groups()).id_of(options.value());
        if (!id) return unknown_account.declined;
        (option == 'o' ? request.owner.user : request.owner.group) = *id;
        break;
      }
      default:
        if (!request.target.take(option, options)) return unknown_option.declined;
    }
  }
  return nullptr;
}

/// Whether the nearest folder above `path` is open to us, and hands down no ACL or label.
bool is_plain_place(Surveyor& surveyor, std::string_view path) {
  if (path.size() > FolderMaker::longest_path) return false;
  std::string folder(folder_of(path));
  Operand operand;
  while ((operand = surveyor.follow(folder)).is_absent()) folder = std::string(folder_of(folder));
  if (!operand.is_directory() || !may_write(surveyor.directory(), folder.c_str())) return false;
  const Attributes attributes = attributes_of(surveyor.directory(), folder);
  return !attributes.acl && !attributes.label;
}

bool give_folder(Progress& progress, const std::string& path, Owner owner) {
  const int directory = progress.host().directory();
  struct stat status;
  const bool is_given = fstatat(directory, path.c_str(), &status, 0) == 0 &&
                        (owner.user == Owner::unchanged || owner.user == status.st_uid) &&
                        (owner.group == Owner::unchanged || owner.group == status.st_gid);
  if (is_given) return true;
  if (fchownat(directory, path.c_str(), owner.user, owner.group, 0) == 0) {
    progress.note_change();
    return true;
  }
  const int error = errno;
  const std::string name = locale_quoted(progress.host(), path);
  progress.fail("cannot change owner and permissions of " + name, error);
  return false;
}

Outcome install_folders(Progress& progress, const InstallRequest& request, Arguments paths) {
  const std::optional<mode_t> mode =
      request.mode ? absolute_mode(*request.mode, S_IFDIR, 0) : installed_mode;
  if (!mode || (*mode & ~S_ISVTX & ~077U) != S_IRWXU) return decline("unusual mode");
  if (paths.empty() || !request.target.folder.empty() || request.target.is_never_folder) {
    return unsupported_operands;
  }
  Surveyor surveyor(progress.host());
  for (const std::string_view path : paths) {
    const Operand operand = surveyor.follow(path);
    const bool is_plain =
        operand.is_directory()
            ? is_ours(operand.status) && (operand.status.st_mode & special_bits) == 0 &&
                  (operand.status.st_mode & S_IRWXU) == S_IRWXU
            : operand.is_absent() && !is_dot_or_root(path) && is_plain_place(surveyor, path);
    if (!is_plain) return doubtful_operand;
  }
  // A mode that is given leaves an inherited set-group-ID bit alone.
  const mode_t bits = permission_bits | (request.mode ? S_ISVTX : special_bits);
  // Others get no access until the owner is right.
  const mode_t first_mode = request.changes_owner() ? S_IRWXU : *mode;
  FolderMaker maker(progress, installed_mode);
  for (const std::string_view operand : paths) {
    const std::string path(operand);
    bool is_new = false;
    if (maker.make_with_parents(path, first_mode, is_new) &&
        (!request.changes_owner() || give_folder(progress, path, request.owner))) {
      maker.settle_mode(path, *mode, bits);
    }
    if (progress.has_declined()) break;
  }
  return progress.outcome();
}

void install_file(Progress& progress, const InstallRequest& request, const Placement& placement,
                  mode_t mode) {
  const int directory = progress.host().directory();
  const char* path = placement.path.c_str();
  if (placement.old.is_present()) {
    if (unlinkat(directory, path, 0) != 0) return progress.fail("cannot remove", path, errno);
    progress.note_change();
  }
  FileCopy copy(progress, placement.source, placement.path);
  if (!copy.open_source() || !copy.open_copy(O_CREAT | O_EXCL, S_IRUSR | S_IWUSR)) return;
  const bool is_copied = copy.copy_content() && (!request.keeps_times || copy.copy_times());
  if (!copy.close_copy() || !is_copied) return;
  const Owner owner = request.owner;
  if (request.changes_owner() &&
      fchownat(directory, path, owner.user, owner.group, AT_SYMLINK_NOFOLLOW) != 0) {
    progress.fail("cannot change ownership of", path, errno);
  } else if (fchmodat(directory, path, mode, 0) != 0) {
    progress.fail("cannot change permissions of", path, errno);
  }
}

/// Returns null, or the reason to decline.
const char* check_source(Surveyor& surveyor, const Operand& source, const Placement& placement,
                         std::span<const Placement> all) {
  if (!source.is_present() || source.is_directory()) return doubtful_operand.declined;
  if (sys::check_access(surveyor.directory(), placement.source.data(), R_OK, AT_EACCESS) != 0) {
    return would_fail.declined;
  }
  for (const Placement& other : all) {
    if (!other.old.is_absent() &&
        (!other.old.is_file() || is_same_file(other.old.status, source.status))) {
      return doubtful_operand.declined;
    }
  }
  return nullptr;
}

Outcome install_files(Progress& progress, const InstallRequest& request, Arguments paths) {
  const std::optional<mode_t> mode =
      request.mode ? new_mode(*request.mode, S_IFREG, 0) : installed_mode;
  if (!mode) return decline("unusual mode");
  if (is_file_size_limited()) return decline("file size limit");
  Surveyor surveyor(progress.host());
  const std::vector<Placement> placements = request.target.place(surveyor, paths);
  if (placements.empty()) return doubtful_operand;
  const Placement& first = placements[0];
  if (is_dot_or_root(first.path) || !is_plain_place(surveyor, first.path)) return doubtful_operand;
  const bool lacks_folder = first.old.state == Operand::State::missing_with_folder;
  if (lacks_folder && !request.makes_parents) return would_fail;
  CopyBudget budget;
  for (const Placement& placement : placements) {
    const Operand source = surveyor.follow_source(placement.source);
    if (const char* reason = check_source(surveyor, source, placement, placements))
      return decline(reason);
    if (!budget.take(source.status)) return large_copy;
  }
  bool is_new = false;
  if (lacks_folder &&
      !FolderMaker(progress, installed_mode)
           .make_with_parents(std::string(folder_of(first.path)), installed_mode, is_new)) {
    return progress.outcome();
  }
  for (const Placement& placement : placements) {
    install_file(progress, request, placement, *mode);
    if (progress.has_declined()) break;
  }
  return progress.outcome();
}

}  // namespace

Outcome run_install(Host& host, Arguments arguments) {
  Options options(host, arguments, "cdDg:m:o:pt:T", install_options);
  InstallRequest request;
  if (const char* reason = parse_install(options, request)) return decline(reason);
  if (request.changes_owner() && geteuid() != 0) return would_fail;
  Progress progress(host, arguments);
  return request.makes_folders ? install_folders(progress, request, options.operands())
                               : install_files(progress, request, options.operands());
}

}  // namespace spry::utilities
