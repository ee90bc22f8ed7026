#pragma once

#include "shell/utilities/host.hpp"

// Every utility, sorted by name. A row declares run_NAME, and gives the package of the real
// program, its Effect, and its status after a failed write, which is 0 if it takes
// no notice. docs/forms.md has the forms.
#define SPRY_UTILITIES(ROW)                    \
  ROW(arch, coreutils, only_prints, 1)         \
  ROW(awk, awk, only_prints, 2)                \
  ROW(base64, coreutils, only_prints, 1)       \
  ROW(basename, coreutils, only_prints, 1)     \
  ROW(cat, coreutils, only_prints, 1)          \
  ROW(chgrp, coreutils, changes_files, 1)      \
  ROW(chmod, coreutils, changes_files, 1)      \
  ROW(chown, coreutils, changes_files, 1)      \
  ROW(cksum, coreutils, only_prints, 1)        \
  ROW(cmp, diffutils, only_prints, 2)          \
  ROW(comm, coreutils, only_prints, 1)         \
  ROW(cp, coreutils, changes_files, 1)         \
  ROW(cut, coreutils, only_prints, 1)          \
  ROW(date, coreutils, only_prints, 1)         \
  ROW(diff, diffutils, only_prints, 2)         \
  ROW(dirname, coreutils, only_prints, 1)      \
  ROW(echo, coreutils, only_prints, 1)         \
  ROW(egrep, grep, only_prints, 2)             \
  ROW(env, coreutils, only_prints, 125)        \
  ROW(expr, coreutils, only_prints, 3)         \
  ROW(false, coreutils, only_prints, 1)        \
  ROW(fgrep, grep, only_prints, 2)             \
  ROW(find, findutils, only_prints, 1)         \
  ROW(gawk, gawk, only_prints, 2)              \
  ROW(getopt, util_linux, only_prints, 3)      \
  ROW(grep, grep, only_prints, 2)              \
  ROW(head, coreutils, only_prints, 1)         \
  ROW(hostname, hostname, only_prints, 0)      \
  ROW(id, coreutils, only_prints, 1)           \
  ROW(install, coreutils, changes_files, 1)    \
  ROW(ln, coreutils, changes_files, 1)         \
  ROW(ls, coreutils, only_prints, 2)           \
  ROW(mawk, mawk, only_prints, 2)              \
  ROW(md5sum, coreutils, only_prints, 1)       \
  ROW(mkdir, coreutils, changes_files, 1)      \
  ROW(mktemp, coreutils, makes_random_name, 1) \
  ROW(mv, coreutils, changes_files, 1)         \
  ROW(nl, coreutils, only_prints, 1)           \
  ROW(nproc, coreutils, only_prints, 1)        \
  ROW(od, coreutils, only_prints, 1)           \
  ROW(paste, coreutils, only_prints, 1)        \
  ROW(printf, coreutils, only_prints, 1)       \
  ROW(pwd, coreutils, only_prints, 1)          \
  ROW(readlink, coreutils, only_prints, 1)     \
  ROW(realpath, coreutils, only_prints, 1)     \
  ROW(rm, coreutils, changes_files, 1)         \
  ROW(rmdir, coreutils, changes_files, 1)      \
  ROW(sed, sed, only_prints, 4)                \
  ROW(seq, coreutils, only_prints, 1)          \
  ROW(sha1sum, coreutils, only_prints, 1)      \
  ROW(sha256sum, coreutils, only_prints, 1)    \
  ROW(sleep, coreutils, only_prints, 1)        \
  ROW(sort, coreutils, only_prints, 2)         \
  ROW(stat, coreutils, only_prints, 1)         \
  ROW(tac, coreutils, only_prints, 1)          \
  ROW(tail, coreutils, only_prints, 1)         \
  ROW(tee, coreutils, changes_files, 1)        \
  ROW(touch, coreutils, changes_files, 1)      \
  ROW(tput, ncurses, only_prints, 0)           \
  ROW(tr, coreutils, only_prints, 1)           \
  ROW(true, coreutils, only_prints, 1)         \
  ROW(tty, coreutils, only_prints, 3)          \
  ROW(uname, coreutils, only_prints, 1)        \
  ROW(uniq, coreutils, only_prints, 1)         \
  ROW(wc, coreutils, only_prints, 1)           \
  ROW(whoami, coreutils, only_prints, 1)       \
  ROW(xargs, findutils, only_prints, 1)

namespace spry::utilities {

#define SPRY_DECLARE_UTILITY(name, ...) Outcome run_##name(Host& host, Arguments arguments);
SPRY_UTILITIES(SPRY_DECLARE_UTILITY)
#undef SPRY_DECLARE_UTILITY

}  // namespace spry::utilities
