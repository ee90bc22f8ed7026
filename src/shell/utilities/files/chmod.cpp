#include <fcntl.h>

#include <cerrno>
#include <optional>
#include <vector>

#include "shell/utilities/files/mode.hpp"
#include "shell/utilities/files/operand.hpp"
#include "shell/utilities/files/progress.hpp"
#include "shell/utilities/files/tree_walk.hpp"
#include "shell/utilities/identity/quirks.hpp"
#include "shell/utilities/list.hpp"
#include "shell/utilities/support/missing.hpp"
#include "shell/utilities/support/options.hpp"

namespace spry::utilities {
namespace {

constexpr LongOption chmod_options[] = {{"recursive", 'R'}, {"reference", '\1'}};
constexpr Outcome unusual_mode = decline("unusual mode");

struct ModeChange {
  std::string_view text;
  std::optional<mode_t> reference;
  mode_t umask = 0;
  bool looks_like_option = false;
  bool is_recursive = false;

  std::optional<mode_t> result_for(mode_t old) const {
    return reference ? reference : new_mode(text, old, umask);
  }

  bool is_plain_for(mode_t old) const {
    const std::optional<mode_t> mode = result_for(old);
    if (!mode || (old & special_bits) != 0) return false;
    // After "chmod -w", the real one complains of bits that the umask protected.
    return !looks_like_option || (*mode & ~new_mode(text, old, 0).value_or(0)) == 0;
  }
};

/// Passes the trees in which every change will succeed, and leave the folders open to us.
class ModeCheck final : public TreeWalk {
 public:
  ModeCheck(Host& host, const ModeChange& change) : host_(host), change_(change) {}

 private:
  bool enter(const Entry& entry) override {
    constexpr mode_t open_bits = S_IRUSR | S_IXUSR;
    const mode_t old = entry.status.st_mode;
    if (S_ISLNK(old)) return !host_.has(quirk::chmod_fails_on_links_in_tree);
    if (!is_ours(entry.status) || !change_.is_plain_for(old)) return false;
    return !S_ISDIR(old) || (change_.result_for(old).value_or(0) & open_bits) == open_bits;
  }

  Host& host_;
  const ModeChange& change_;
};

/// Within a tree, a link that has just taken a file's place is not followed if the kernel can help.
int change_mode(const TreeWalk::Entry& entry, mode_t mode) {
  constexpr long fchmodat2_call = 452;
  if (entry.depth > 0) {
    if (syscall(fchmodat2_call, entry.folder, entry.name, mode, AT_SYMLINK_NOFOLLOW) == 0) return 0;
    if (errno != ENOSYS && errno != EPERM) return errno;
  }
  return fchmodat(entry.folder, entry.name, mode, 0) == 0 ? 0 : errno;
}

class ModeChanger final : public TreeWalk {
 public:
  ModeChanger(Progress& progress, const ModeChange& change)
      : progress_(progress), change_(change) {}

  void apply(std::string_view path) {
    // An earlier operand may have been the same file, or a folder above it.
    Entry top = {progress_.host().directory(), path.data(), path, {}, 0};
    if (fstatat(top.folder, top.name, &top.status, 0) != 0) {
      const int error = errno;
      if (error == ENOENT) progress_.expect_failure(path);
      progress_.fail("cannot access", path, error);
    } else if (!change_.is_recursive) {
      enter(top);
    } else if (!walk(top)) {
      progress_.fail("cannot read directory", path, errno);
    }
  }

 private:
  bool enter(const Entry& entry) override {
    const mode_t old = entry.status.st_mode;
    if (S_ISLNK(old)) return true;
    if (const int error = change_mode(entry, change_.result_for(old).value_or(old))) {
      progress_.fail("changing permissions of", entry.path, error);
    } else {
      progress_.note_change();
    }
    return !progress_.has_declined();
  }

  Progress& progress_;
  const ModeChange& change_;
};

/// Takes a mode such as "-w" out of the words, where it comes first or after -R.
std::string_view take_dashed_mode(std::vector<std::string_view>& words) {
  const std::size_t at = words.size() > 1 && words[1] == "-R" ? 2 : 1;
  if (at >= words.size()) return {};
  const std::string_view word = words[at];
  if (word.size() < 2 || word[0] != '-' || word.find_first_not_of("rwx", 1) != word.npos) return {};
  words.erase(words.begin() + static_cast<std::ptrdiff_t>(at));
  return word;
}

Outcome change_modes(Host& host, Arguments arguments, const ModeChange& change, Arguments paths) {
  Surveyor surveyor(host);
  ModeCheck check(host, change);
  for (const std::string_view path : paths) {
    const Operand operand = surveyor.follow(path);
    if (operand.is_doubtful() || path.ends_with("//")) return doubtful_operand;
    if (operand.is_absent() && !can_complain_of(host, path)) return doubtful_operand;
    if (!change.is_plain_for(operand.status.st_mode)) return unusual_mode;
    if (change.is_recursive && operand.is_present() &&
        !check.walk({surveyor.directory(), path.data(), path, operand.status, 0})) {
      return unusual_tree;
    }
  }
  Progress progress(host, arguments);
  ModeChanger changer(progress, change);
  for (const std::string_view path : paths) {
    changer.apply(path);
    if (progress.has_declined()) break;
  }
  return progress.outcome();
}

}  // namespace

Outcome run_chmod(Host& host, Arguments arguments) {
  std::vector<std::string_view> words(arguments.begin(), arguments.end());
  ModeChange change = {take_dashed_mode(words), {}, host.umask()};
  change.looks_like_option = !change.text.empty();
  Options options(host, words, "R\1:", chmod_options);
  while (const char option = options.next()) {
    if (option == Options::unknown) return unknown_option;
    change.is_recursive |= option == 'R';
    if (option == 'R') continue;
    const Operand reference = Surveyor(host).follow(options.value());
    if (!reference.is_present() || change.looks_like_option) return doubtful_operand;
    change.reference = reference.status.st_mode & (permission_bits | special_bits);
  }
  Arguments paths = options.operands();
  if (!change.reference && !change.looks_like_option && !paths.empty()) {
    change.text = paths[0];
    paths = paths.subspan(1);
  }
  return paths.empty() ? unsupported_operands : change_modes(host, arguments, change, paths);
}

}  // namespace spry::utilities
