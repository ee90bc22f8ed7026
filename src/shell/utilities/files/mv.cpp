#include <fcntl.h>
#include <sys/syscall.h>

#include <cerrno>
#include <cstdio>

#include "shell/utilities/files/operand.hpp"
#include "shell/utilities/list.hpp"
#include "shell/utilities/support/options.hpp"
#include "shell/utilities/support/output.hpp"
#include "shell/utilities/support/paths.hpp"

namespace spry::utilities {
namespace {

constexpr LongOption mv_options[] = {{"force", 'f'}};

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

}  // namespace

// One rename is all that it does, so every failure can be left to the real program.
Outcome run_mv(Host& host, Arguments arguments) {
  Options options(host, arguments, "f", mv_options);
  bool force = false;
  while (const char option = options.next()) {
    if (option == Options::unknown) return unknown_option;
    force = true;
  }
  const Arguments paths = options.operands();
  if (paths.size() != 2) return unsupported_operands;
  if (is_dot_or_root(paths[0])) return doubtful_operand;

  Surveyor surveyor(host);
  const int directory = surveyor.directory();
  const Operand source = surveyor.look(paths[0]);
  if (!source.is_present()) return doubtful_operand;
  const auto [to, old] = surveyor.destination(paths[0], paths[1], true);
  if (old.is_missing()) {
    return rename_to_new_name(directory, paths[0].data(), to.c_str()) ? Outcome() : would_fail;
  }
  if (!may_replace(source, old)) return doubtful_operand;
  if (!force && is_terminal(host, 0) && !may_write(directory, to.c_str())) return might_prompt;
  return renameat(directory, paths[0].data(), directory, to.c_str()) == 0 ? Outcome() : would_fail;
}

}  // namespace spry::utilities
