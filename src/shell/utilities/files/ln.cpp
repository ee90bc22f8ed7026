#include <fcntl.h>

#include <cerrno>
#include <climits>
#include <cstdio>

#include "base/text.hpp"
#include "shell/utilities/files/names.hpp"
#include "shell/utilities/files/placement.hpp"
#include "shell/utilities/files/progress.hpp"
#include "shell/utilities/files/random_name.hpp"
#include "shell/utilities/list.hpp"
#include "shell/utilities/support/options.hpp"
#include "shell/utilities/support/paths.hpp"

namespace spry::utilities {
namespace {

constexpr LongOption ln_options[] = {{"symbolic", 's'},
                                     {"force", 'f'},
                                     {"no-dereference", 'n'},
                                     {"target-directory", 't'},
                                     {"no-target-directory", 'T'}};

struct Link {
  int directory;
  const char* source;
  bool is_symbolic;

  bool make(const char* path) const {
    return (is_symbolic ? symlinkat(source, directory, path)
                        : linkat(directory, source, directory, path, 0)) == 0;
  }

  /// At no moment is `path` missing.
  bool replace(const std::string& path) const {
    char name[10];
    if (!randomise(name)) return false;
    const std::string temporary = concatenate({folder_of(path), "/", {name, sizeof name}});
    if (!make(temporary.c_str())) return false;
    if (renameat(directory, temporary.c_str(), directory, path.c_str()) == 0) return true;
    const int error = errno;
    unlinkat(directory, temporary.c_str(), 0);
    errno = error;
    return false;
  }

  void fail(Progress& progress, std::string_view path, int error) const {
    if (error == EEXIST) progress.expect_failure(path);
    if (is_symbolic) return progress.fail("failed to create symbolic link", path, error);
    if (error == EMLINK) return progress.fail("failed to create hard link to", source, error);
    if (error == EEXIST || error == EDQUOT || error == ENOSPC || error == EROFS) {
      return progress.fail("failed to create hard link", path, error);
    }
    progress.fail("failed to create hard link", path, "=>", source, error);
  }
};

bool may_replace(Surveyor& surveyor, std::string_view source_path, const Operand& old) {
  if (old.is_link()) return true;
  const Operand source = surveyor.follow(source_path);
  return old.is_file() && !source.is_doubtful() && !is_same_file(source.status, old.status);
}

struct LinkRequest {
  bool is_symbolic = false;
  bool force = false;

  bool is_plain(Surveyor& surveyor, const Placement& link, bool is_alone) const {
    if (link.source.empty() || link.source.size() >= PATH_MAX) return false;
    if (!is_symbolic && !surveyor.look(link.source).is_file()) return false;
    if (link.old.is_missing() || (link.old.is_present() && !force)) return true;
    // What a later source leads to may depend on an earlier link.
    if (!is_alone && is_symbolic != link.old.is_link()) return false;
    return may_replace(surveyor, link.source, link.old);
  }
};

}  // namespace

Outcome run_ln(Host& host, Arguments arguments) {
  Options options(host, arguments, "sfnt:T", ln_options);
  LinkRequest request;
  Target target;
  while (const char option = options.next()) {
    switch (option) {
      case 's': request.is_symbolic = true; break;
      case 'f': request.force = true; break;
      case 'n': target.follows_link = false; break;
      default:
        if (!target.take(option, options)) return unknown_option;
    }
  }
  const Arguments paths = options.operands();
  if (paths.size() == 1 && target.folder.empty() && !target.is_never_folder) target.folder = ".";

  Surveyor surveyor(host);
  const std::vector<Placement> links = target.place(surveyor, paths);
  if (links.empty()) return doubtful_operand;
  for (const Placement& link : links) {
    if (!request.is_plain(surveyor, link, links.size() == 1)) return doubtful_operand;
  }
  Progress progress(host, arguments);
  for (const auto& [source, path, old] : links) {
    const Link link = {surveyor.directory(), source.data(), request.is_symbolic};
    if (old.is_present() && request.force ? link.replace(path) : link.make(path.c_str())) {
      progress.note_change();
    } else {
      link.fail(progress, path, errno);
    }
    if (progress.has_declined()) break;
  }
  return progress.outcome();
}

}  // namespace spry::utilities
