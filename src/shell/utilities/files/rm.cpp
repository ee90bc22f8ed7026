#include <fcntl.h>

#include <cerrno>
#include <vector>

#include "base/text.hpp"
#include "shell/utilities/files/listing.hpp"
#include "shell/utilities/files/names.hpp"
#include "shell/utilities/files/operand.hpp"
#include "shell/utilities/files/progress.hpp"
#include "shell/utilities/files/tree_walk.hpp"
#include "shell/utilities/list.hpp"
#include "shell/utilities/support/missing.hpp"
#include "shell/utilities/support/options.hpp"
#include "shell/utilities/support/output.hpp"

namespace spry::utilities {
namespace {

constexpr LongOption rm_options[] = {{"force", 'f'}, {"recursive", 'r'}};

// Beyond these, starting the real program is a small part of the time.
constexpr int most_entries = 2000;
constexpr int deepest = 24;

File open_folder(int directory, const char* name) {
  return File::from_call(openat(directory, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
}

/// Decides, without changing anything, whether trees are ours to remove.
class TreeCheck {
 public:
  bool passes(int directory, std::string_view path, const struct stat& status) {
    // The root is its own parent, and a mount point's parent is on another device.
    struct stat parent;
    if (fstatat(directory, concatenate({path, "/.."}).c_str(), &parent, 0) != 0) return false;
    device_ = parent.st_dev;
    return !is_same_file(parent, status) && passes(directory, path.data(), 0);
  }

 private:
  bool passes(int directory, const char* name, int depth) {
    const File folder = open_folder(directory, name);
    struct stat status;
    if (!folder || depth > deepest || fstat(folder.descriptor(), &status) != 0) return false;
    if (status.st_dev != device_ || !may_write(folder.descriptor(), ".")) return false;
    Listing listing(folder);
    while (listing.next()) {
      const mode_t type = listing.type();
      if (++entries_ > most_entries) return false;
      if (S_ISREG(type) || S_ISLNK(type)) continue;
      if (!S_ISDIR(type) || !passes(folder.descriptor(), listing.name().data(), depth + 1)) {
        return false;
      }
    }
    return listing.error() == 0;
  }

  dev_t device_ = 0;
  int entries_ = 0;
};

class Remover {
 public:
  Remover(Progress& progress, bool force) : progress_(progress), force_(force) {}

  /// Returns whether the entry is gone. `path` is for messages.
  bool remove(int directory, const char* name, std::string_view path, bool is_folder, int depth) {
    if (is_folder) {
      // A tree can be deeper than it was checked to be only if somebody is adding to it.
      const File folder = depth > deepest ? File::failure(ENOTEMPTY) : open_folder(directory, name);
      if (!folder) return excuse(path, folder.error());
      if (!empty(folder, path, depth)) return false;
    }
    if (unlinkat(directory, name, is_folder ? AT_REMOVEDIR : 0) != 0) return excuse(path, errno);
    progress_.note_change();
    return true;
  }

 private:
  bool empty(const File& folder, std::string_view path, int depth) {
    Listing listing(folder);
    // Some NFS and FUSE servers skip entries of a folder that shrinks between two reads.
    listing.read_all();
    if (listing.error() != 0) return excuse(path, listing.error());
    bool is_empty = true;
    while (!progress_.has_declined() && listing.next()) {
      const std::string inner = path_in(path, listing.name());
      is_empty &= remove(folder.descriptor(), listing.name().data(), inner, S_ISDIR(listing.type()),
                         depth + 1);
    }
    return is_empty;
  }

  bool excuse(std::string_view path, int error) {
    if (force_ && (error == ENOENT || error == ENOTDIR)) return true;
    progress_.fail("cannot remove", path, error);
    return false;
  }

  Progress& progress_;
  bool force_;
};

struct Victim {
  std::string_view path;
  bool is_folder;
  bool is_missing = false;
};

Outcome remove_all(Host& host, Arguments arguments, std::span<const Victim> victims, bool force) {
  Progress progress(host, arguments);
  Remover remover(progress, force);
  for (const Victim& victim : victims) {
    if (victim.is_missing) {
      progress.fail_as_missing("cannot remove", victim.path);
      continue;
    }
    // With a trailing slash, O_NOFOLLOW would follow a link that had taken the folder's place.
    const std::string name(victim.path.substr(0, victim.path.size() - victim.path.ends_with('/')));
    remover.remove(host.directory(), name.c_str(), victim.path, victim.is_folder, 0);
    if (progress.has_declined()) break;
  }
  return progress.outcome();
}

}  // namespace

Outcome run_rm(Host& host, Arguments arguments) {
  Options options(host, arguments, "frR", rm_options);
  bool force = false;
  bool recursive = false;
  while (const char option = options.next()) {
    if (option == Options::unknown) return unknown_option;
    (option == 'f' ? force : recursive) = true;
  }
  const Arguments paths = options.operands();
  if ((paths.empty() && !force) || paths.size() > most_entries) return unsupported_operands;
  const bool may_prompt = !force && is_terminal(host, 0);

  Surveyor surveyor(host);
  TreeCheck tree_check;
  std::vector<Victim> victims;
  for (const std::string_view path : paths) {
    if (is_dot_or_root(path) || path.ends_with("//")) return doubtful_operand;
    const Operand operand = surveyor.look(path);
    if (operand.is_doubtful()) return doubtful_operand;
    if (operand.is_absent()) {
      if (force) continue;
      if (!can_complain_of(host, path)) return doubtful_operand;
      victims.push_back({path, false, true});
      continue;
    }
    if (may_prompt && (!operand.is_file() || !may_write(surveyor.directory(), path.data()))) {
      return might_prompt;
    }
    if (operand.is_directory()) {
      if (!recursive) return would_fail;
      if (!tree_check.passes(surveyor.directory(), path, operand.status)) {
        return unusual_tree;
      }
    }
    victims.push_back({path, operand.is_directory()});
  }
  return remove_all(host, arguments, victims, force);
}

}  // namespace spry::utilities
