#include <fcntl.h>

#include <cerrno>
#include <optional>

#include "shell/utilities/files/copy_plan.hpp"
#include "shell/utilities/files/quoting.hpp"
#include "shell/utilities/list.hpp"
#include "shell/utilities/support/options.hpp"

namespace spry::utilities {
namespace {

constexpr char parents = 1;
constexpr char remove_destination = 2;

constexpr LongOption cp_options[] = {{"archive", 'a'},
                                     {"dereference", 'L'},
                                     {"force", 'f'},
                                     {"link", 'l'},
                                     {"no-dereference", 'P'},
                                     {"no-target-directory", 'T'},
                                     {"parents", parents},
                                     {"recursive", 'R'},
                                     {"remove-destination", remove_destination},
                                     {"target-directory", 't'}};

/// Carries out a plan.
class Copier {
 public:
  Copier(Progress& progress, const CopyRequest& request, std::span<CopyStep> steps)
      : progress_(progress), request_(request), steps_(steps) {}

  /// Does the steps from `first` up to `end`.
  void copy(std::size_t first, std::size_t end) {
    for (std::size_t index = first; index < end && !progress_.has_declined();
         index = steps_[index].end) {
      CopyStep& step = steps_[index];
      const CopyStep* twin = twin_of(index);
      if (S_ISDIR(step.source.st_mode)) {
        copy_folder(step, index);
      } else if (request_.makes_hard_links || twin != nullptr) {
        link(twin != nullptr ? twin->to : step.from, step.to);
      } else {
        step.is_done = S_ISLNK(step.source.st_mode) ? copy_link(step) : copy_file(step);
      }
    }
  }

 private:
  /// The step that has already copied the same file, if the copies are to be linked.
  const CopyStep* twin_of(std::size_t index) const {
    const struct stat& source = steps_[index].source;
    if (!request_.keeps_hard_links || source.st_nlink == 1) return nullptr;
    for (const CopyStep& step : steps_.first(index)) {
      if (step.is_done && is_same_file(step.source, source)) return &step;
    }
    return nullptr;
  }

  void link(const std::string& from, const std::string& to) {
    if (linkat(directory(), from.c_str(), directory(), to.c_str(), 0) == 0) {
      return progress_.note_change();
    }
    progress_.fail("cannot create hard link", to, "to", from, errno);
  }

  bool copy_file(const CopyStep& step) {
    FileCopy copy(progress_, step.from, step.to);
    // Others get no access until the owner is right.
    const mode_t mode = step.source.st_mode & (request_.preserves ? S_IRWXU : permission_bits);
    const int flags = step.old.is_missing() ? O_CREAT | O_EXCL : O_TRUNC;
    if (!copy.open_source() || !copy.open_copy(flags, mode, request_.force)) return false;
    bool is_copied = copy.copy_content();
    if (is_copied && request_.preserves) {
      is_copied = copy.copy_times() && copy_owner(step, copy.copy(), "") &&
                  (fchmod(copy.copy(), step.source.st_mode & permission_bits) == 0 ||
                   fail_to_keep_mode(step, errno));
    }
    return copy.close_copy() && is_copied;
  }

  bool copy_link(const CopyStep& step) {
    const std::optional<std::string> text = read_link(directory(), step.from.c_str());
    if (!text) return fail("cannot read symbolic link", step.from);
    if (symlinkat(text->c_str(), directory(), step.to.c_str()) != 0) {
      return fail("cannot create symbolic link", step.to);
    }
    progress_.note_change();
    return !request_.preserves ||
           (copy_owner(step, directory(), step.to.c_str()) && copy_times(step));
  }

  void copy_folder(const CopyStep& step, std::size_t index) {
    const char* path = step.to.c_str();
    const mode_t mode = step.source.st_mode & permission_bits;
    const mode_t withheld = mode & (request_.preserves ? S_IRWXG | S_IRWXO : S_IWGRP | S_IWOTH);
    const bool is_new = step.old.is_missing();
    struct stat made = {};
    if (is_new && !make_open_folder(step.to, mode & ~withheld, made)) return;
    copy(index + 1, step.end);
    if (progress_.has_declined()) return;
    if (request_.preserves) {
      if (!copy_times(step) || !copy_owner(step, directory(), path)) return;
      if (fchmodat(directory(), path, mode, 0) != 0) fail_to_keep_mode(step, errno);
    } else if (is_new) {
      const mode_t wanted = made.st_mode | (withheld & ~progress_.host().umask());
      if (wanted != (made.st_mode | S_IRWXU) || (made.st_mode & S_IRWXU) != S_IRWXU) {
        if (fchmodat(directory(), path, wanted, 0) != 0)
          fail("preserving permissions for", step.to);
      }
    }
  }

  /// `made` gets the mode that the folder had before it was opened to its owner.
  bool make_open_folder(const std::string& path, mode_t mode, struct stat& made) {
    if (mkdirat(directory(), path.c_str(), mode) != 0) return fail("cannot create directory", path);
    progress_.note_change();
    if (fstatat(directory(), path.c_str(), &made, AT_SYMLINK_NOFOLLOW) != 0) {
      return fail("cannot stat", path);
    }
    return (made.st_mode & S_IRWXU) == S_IRWXU ||
           fchmodat(directory(), path.c_str(), made.st_mode | S_IRWXU, 0) == 0 ||
           fail("setting permissions for", path);
  }

  bool copy_times(const CopyStep& step) {
    const timespec times[] = {step.source.st_atim, step.source.st_mtim};
    if (utimensat(directory(), step.to.c_str(), times, AT_SYMLINK_NOFOLLOW) != 0) {
      return fail("preserving times for", step.to);
    }
    progress_.note_change();
    return true;
  }

  /// The copy is `name` in `folder`, or that descriptor itself if the name is empty.
  bool copy_owner(const CopyStep& step, int folder, const char* name) {
    constexpr int flags = AT_EMPTY_PATH | AT_SYMLINK_NOFOLLOW;
    const struct stat& wanted = step.source;
    struct stat copy;
    if (fstatat(folder, name, &copy, flags) == 0 && has_same_owner(copy, wanted)) return true;
    if (fchownat(folder, name, wanted.st_uid, wanted.st_gid, flags) == 0) return true;
    const int error = errno;
    const bool is_refusal = error == EPERM || error == EINVAL;
    // An ordinary user keeps the group if that is allowed, and hears nothing if not.
    if (is_refusal && !S_ISLNK(wanted.st_mode)) {
      [[maybe_unused]] const int result =
          fchownat(folder, name, static_cast<uid_t>(-1), wanted.st_gid, flags);
    }
    if (is_refusal && geteuid() != 0) return true;
    progress_.fail("failed to preserve ownership for", step.to, error);
    return false;
  }

  bool fail_to_keep_mode(const CopyStep& step, int error) {
    progress_.fail("preserving permissions for " + locale_quoted(progress_.host(), step.to), error);
    return false;
  }

  /// For a call that has just set errno.
  bool fail(std::string_view action, std::string_view path) {
    progress_.fail(action, path, errno);
    return false;
  }

  int directory() const { return progress_.host().directory(); }

  Progress& progress_;
  const CopyRequest& request_;
  std::span<CopyStep> steps_;
};

bool parse_copy(Options& options, CopyRequest& request, Target& target) {
  std::optional<bool> follows_links;
  while (const char option = options.next()) {
    switch (option) {
      case 'a':
        request.is_recursive = request.preserves = request.keeps_attributes = true;
        [[fallthrough]];
      case 'd': request.keeps_hard_links = true; [[fallthrough]];
      case 'P': follows_links = false; break;
      case 'L': follows_links = true; break;
      case 'f': request.force = true; break;
      case 'l': request.makes_hard_links = true; break;
      case 'p': request.preserves = true; break;
      case parents: target.keeps_parents = true; break;
      case remove_destination: request.removes_destination = true; break;
      case 'r':
      case 'R': request.is_recursive = true; break;
      default:
        if (!target.take(option, options)) return false;
    }
  }
  request.follows_links = follows_links.value_or(!request.is_recursive || request.makes_hard_links);
  return true;
}

}  // namespace

Outcome run_cp(Host& host, Arguments arguments) {
  Options options(host, arguments, "adfLlPpRrt:T", cp_options);
  CopyRequest request;
  Target target = {.takes_dot = true};
  if (!parse_copy(options, request, target)) return unknown_option;
  if (is_file_size_limited()) return decline("file size limit");
  Surveyor surveyor(host);
  const std::vector<Placement> placements = target.place(surveyor, options.operands());
  if (placements.empty()) return doubtful_operand;

  Progress progress(host, arguments);
  CopyPlan plan(surveyor, request);
  // A link that is to be followed in other ways than by opening it stays one, and is declined.
  const bool follows =
      request.follows_links && !request.makes_hard_links && !request.keeps_hard_links;
  for (const Placement& placement : placements) {
    const Operand source =
        follows ? surveyor.follow_source(placement.source) : surveyor.look(placement.source);
    if (source.is_absent() && placements.size() == 1) {
      return progress.fail_as_missing("cannot stat", placement.source);
    }
    if (const char* reason = plan.add(placement, source)) return decline(reason);
  }
  if (!plan.is_free_of_overlap()) return doubtful_operand;
  Copier(progress, request, plan.steps()).copy(0, plan.steps().size());
  return progress.outcome();
}

}  // namespace spry::utilities
