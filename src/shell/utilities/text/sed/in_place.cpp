#include "shell/utilities/text/sed/in_place.hpp"

#include <fcntl.h>
#include <sys/xattr.h>

#include <algorithm>
#include <cstdio>

#include "base/text.hpp"
#include "shell/utilities/files/names.hpp"
#include "shell/utilities/files/operand.hpp"
#include "shell/utilities/files/random_name.hpp"
#include "shell/utilities/support/output.hpp"
#include "shell/utilities/support/paths.hpp"
#include "sys/write.hpp"

namespace spry::utilities {
namespace {

constexpr std::size_t most_replaced = 32;
constexpr int sed_failure = 4;

/// The real one carries ACLs and security labels over.
bool may_have_attributes(int directory, const char* path) {
  struct stat status;
  const File file = open_path(directory, path, O_RDONLY | O_NONBLOCK, status);
  if (!file) return true;
  const ssize_t size = flistxattr(file.descriptor(), nullptr, 0);
  return size < 0 ? errno != EOPNOTSUPP : size > 0;
}

}  // namespace

const char* InPlace::survey(Arguments paths) {
  if (paths.empty() || paths.size() > most_replaced) return unsupported_operands.declined;
  if (backup_suffix_.find_first_of("*/") != std::string_view::npos) return "a pattern for backups";
  if (is_closed(host_, 1)) return "closed output";
  if (is_file_size_limited()) return "file size limit";
  for (const std::string_view path : paths) {
    if (const char* reason = add(path)) return reason;
  }
  return nullptr;
}

const char* InPlace::add(std::string_view path) {
  Surveyor surveyor(host_);
  const Operand operand = surveyor.look(path);
  if (path == "-" || !operand.is_file()) return doubtful_operand.declined;
  const uid_t user = geteuid();
  if (user != 0 && operand.status.st_uid != user) return "another user's file";
  if ((operand.status.st_mode & special_bits) != 0 ||
      may_have_attributes(surveyor.directory(), path.data()) ||
      may_have_attributes(surveyor.directory(), std::string(folder_of(path)).c_str())) {
    return "attributes or special mode";
  }
  // The real one would read what it had written.
  const auto comes_back = [&](const Target& earlier) {
    return is_same_file(earlier.status, operand.status) ||
           (!earlier.backup.empty() && last_component(earlier.backup) == last_component(path));
  };
  if (std::ranges::any_of(targets_, comes_back)) return "a file is named twice";
  std::string backup;
  if (!backup_suffix_.empty()) {
    backup = concatenate({path, backup_suffix_});
    const Operand old = surveyor.look(backup);
    if (!old.is_missing() && !old.is_file()) return doubtful_operand.declined;
  }
  targets_.push_back({path, operand.status, std::move(backup), {}});
  return nullptr;
}

bool InPlace::write_temporary(Target& target, std::string_view text) {
  constexpr std::size_t random_size = 6;
  std::string path = concatenate({folder_of(target.path), "/sedXXXXXX"});
  if (!randomise(std::span(path).last(random_size))) return false;
  File file = File::from_call(
      openat(host_.directory(), path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  if (!file) return false;
  target.temporary = std::move(path);
  if (sys::write_all(file.descriptor(), text) != 0) return false;
  // The real one too does without an owner or group that it may not give.
  const struct stat& old = target.status;
  [[maybe_unused]] const bool has_group =
      fchown(file.descriptor(), old.st_uid, old.st_gid) == 0 ||
      fchown(file.descriptor(), static_cast<uid_t>(-1), old.st_gid) == 0;
  return fchmod(file.descriptor(), old.st_mode & permission_bits) == 0 && file.close() == 0;
}

void InPlace::remove_temporaries() {
  for (const Target& target : targets_) {
    if (!target.temporary.empty()) unlinkat(host_.directory(), target.temporary.c_str(), 0);
  }
}

Outcome InPlace::replace(std::string_view texts, std::span<const std::size_t> ends, int status) {
  if (!host_.begin_changes()) return decline("it changes a file");
  // All are written before any is renamed, so that a full disk is left to the real one.
  for (std::size_t i = 0, start = 0; i < targets_.size(); start = ends[i++]) {
    if (write_temporary(targets_[i], texts.substr(start, ends[i] - start))) continue;
    remove_temporaries();
    return would_fail;
  }
  const int directory = host_.directory();
  bool has_changed = false;
  Outcome outcome = {status};
  const auto move = [&](std::string_view from, std::string_view to) {
    if (renameat(directory, from.data(), directory, to.data()) == 0) return has_changed = true;
    const int error = errno;
    remove_temporaries();
    outcome = has_changed ? Outcome{sed_failure} : would_fail;
    if (has_changed) report(host_, program_, {"cannot rename ", from}, error);
    return false;
  };
  for (Target& target : targets_) {
    if (!target.backup.empty() && !move(target.path, target.backup)) break;
    if (!move(target.temporary, target.path)) break;
    target.temporary.clear();
  }
  return outcome;
}

}  // namespace spry::utilities
