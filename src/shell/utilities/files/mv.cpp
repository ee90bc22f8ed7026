#include <fcntl.h>
#include <sys/syscall.h>

#include <cerrno>
#include <cstdio>

#include "shell/utilities/files/names.hpp"
#include "shell/utilities/files/placement.hpp"
#include "shell/utilities/files/progress.hpp"
#include "shell/utilities/list.hpp"
#include "shell/utilities/support/options.hpp"
#include "shell/utilities/support/output.hpp"
#include "shell/utilities/support/paths.hpp"

namespace spry::utilities {
namespace {

constexpr LongOption mv_options[] = {
    {"force", 'f'}, {"target-directory", 't'}, {"no-target-directory", 'T'}};

bool rename_to_new_name(int directory, const char* from, const char* to) {
  constexpr unsigned no_replace = 1;
  if (syscall(SYS_renameat2, directory, from, directory, to, no_replace) == 0) return true;
  // Some file systems, such as NFS, lack the flag.
  return (errno == EINVAL || errno == ENOSYS) && renameat(directory, from, directory, to) == 0;
}

/// The real one has checks of its own for the rest, such as a link onto what it points to.
bool may_replace(const Operand& source, const Operand& old) {
  if (is_same_file(source.status, old.status)) return false;
  return old.is_link() ? !source.is_directory() : old.is_file() && source.is_file();
}

/// Only the first of several moves can still be left to the real program, which would copy.
bool is_sure_to_rename(Surveyor& surveyor, const Placement& move, const Operand& source) {
  const std::string from = path_in(folder_of(move.source), ".");
  const std::string to = path_in(folder_of(move.path), ".");
  const int directory = surveyor.directory();
  if (!source.is_file() || !may_write(directory, from.c_str())) return false;
  // "." can never be renamed, but the kernel first checks that both are on one mount.
  if (renameat(directory, from.c_str(), directory, to.c_str()) == 0 || errno != EBUSY) return false;
  return surveyor.look(from).status.st_dev == surveyor.look(to).status.st_dev;
}

Outcome move_all(Progress& progress, std::span<const Placement> moves) {
  const int directory = progress.host().directory();
  for (const auto& [from, to, old] : moves) {
    if (old.is_missing() ? rename_to_new_name(directory, from.data(), to.c_str())
                         : renameat(directory, from.data(), directory, to.c_str()) == 0) {
      progress.note_change();
    } else {
      progress.fail("cannot move", from, "to", to, errno);
    }
    if (progress.has_declined()) break;
  }
  return progress.outcome();
}

}  // namespace

Outcome run_mv(Host& host, Arguments arguments) {
  Options options(host, arguments, "ft:T", mv_options);
  Target target;
  bool force = false;
  while (const char option = options.next()) {
    force |= option == 'f';
    if (option != 'f' && !target.take(option, options)) return unknown_option;
  }
  Surveyor surveyor(host);
  const std::vector<Placement> moves = target.place(surveyor, options.operands());
  if (moves.empty()) return doubtful_operand;
  Progress progress(host, arguments);
  for (const Placement& move : moves) {
    if (is_dot_or_root(move.source)) return doubtful_operand;
    const Operand source = surveyor.look(move.source);
    if (source.is_absent() && moves.size() == 1) {
      return progress.fail_as_missing("cannot stat", move.source);
    }
    if (!source.is_present()) return doubtful_operand;
    if (moves.size() > 1 && !is_sure_to_rename(surveyor, move, source)) return doubtful_operand;
    if (move.old.is_missing()) continue;
    if (!may_replace(source, move.old) || (moves.size() > 1 && move.old.is_link())) {
      return doubtful_operand;
    }
    if (!force && is_terminal(host, 0) && !may_write(surveyor.directory(), move.path.c_str())) {
      return might_prompt;
    }
  }
  return move_all(progress, moves);
}

}  // namespace spry::utilities
