#pragma once

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdint>

namespace spry::test {

/// A system call that can fail for reasons beyond a script's control, and those reasons.
struct Call {
  std::uint64_t number;
  const char* name;
  const char* errors;
};

#define SPRY_CALL(name, errors) \
  { SYS_##name, #name, errors }

// brk is missing because it reports no error. The rows that lower `ulimit -v` make it fail.
inline constexpr Call failing_calls[] = {
    SPRY_CALL(chdir, "ENOMEM"),
    SPRY_CALL(clone, "EAGAIN ENOMEM"),
    SPRY_CALL(clone3, "EAGAIN ENOMEM"),
    SPRY_CALL(close, "EDQUOT"),  // Only the first after a write to a file.
    SPRY_CALL(copy_file_range, "ENOSPC ENOMEM"),
    SPRY_CALL(dup3, "EINTR EMFILE"),
    SPRY_CALL(execve, "ENOMEM EMFILE"),
    SPRY_CALL(faccessat, "ENOMEM"),
    SPRY_CALL(faccessat2, "ENOMEM"),
    SPRY_CALL(fchdir, "ENOMEM"),
    SPRY_CALL(fchmod, "ENOMEM"),
    SPRY_CALL(fchmodat, "ENOMEM"),
    SPRY_CALL(fchown, "ENOMEM"),
    SPRY_CALL(fcntl, "EMFILE"),
    SPRY_CALL(fstat, "ENOMEM"),
    SPRY_CALL(ftruncate, "EINTR ENOSPC"),
    SPRY_CALL(getcwd, "ENOMEM"),
    SPRY_CALL(getdents64, "ENOMEM"),
    SPRY_CALL(getrandom, "EINTR EAGAIN"),
    SPRY_CALL(linkat, "ENOSPC"),
    SPRY_CALL(memfd_create, "EMFILE"),
    SPRY_CALL(mkdirat, "ENOSPC"),
    SPRY_CALL(mmap, "ENOMEM"),
    SPRY_CALL(mremap, "ENOMEM"),
    SPRY_CALL(newfstatat, "ENOMEM"),
    SPRY_CALL(openat, "EINTR EMFILE ENOSPC"),
    SPRY_CALL(openat2, "EINTR EMFILE ENOSPC"),
    SPRY_CALL(pidfd_open, "EMFILE"),
    SPRY_CALL(pipe2, "EMFILE"),
    SPRY_CALL(ppoll, "EINTR ENOMEM"),
    SPRY_CALL(pread64, "EINTR ENOMEM"),
    SPRY_CALL(read, "EINTR EAGAIN ENOMEM"),
    SPRY_CALL(readlinkat, "ENOMEM"),
    SPRY_CALL(renameat, "ENOSPC"),
    SPRY_CALL(renameat2, "ENOSPC"),
    SPRY_CALL(sendfile, "ENOSPC ENOMEM"),
    SPRY_CALL(statx, "ENOMEM"),
    SPRY_CALL(symlinkat, "ENOSPC"),
    SPRY_CALL(tee, "EINTR ENOMEM"),
    SPRY_CALL(unlinkat, "ENOMEM"),
    SPRY_CALL(utimensat, "ENOMEM"),
    SPRY_CALL(wait4, "EINTR"),
    SPRY_CALL(waitid, "EINTR"),
    SPRY_CALL(write, "EINTR EAGAIN ENOSPC EPIPE"),
    SPRY_CALL(writev, "EINTR EAGAIN ENOSPC EPIPE"),
    SPRY_CALL(access, "ENOMEM"),
    SPRY_CALL(dup2, "EINTR EMFILE"),
    SPRY_CALL(fork, "EAGAIN ENOMEM"),
    SPRY_CALL(lstat, "ENOMEM"),
    SPRY_CALL(open, "EINTR EMFILE ENOSPC"),
    SPRY_CALL(poll, "EINTR ENOMEM"),
    SPRY_CALL(readlink, "ENOMEM"),
    SPRY_CALL(stat, "ENOMEM"),
};

#undef SPRY_CALL

/// Null if the call cannot fail, or is a write of the messages by which failures are judged.
inline const Call* find_call(std::uint64_t number, std::uint64_t first, std::uint64_t second) {
  if (number == SYS_fcntl && second != F_DUPFD && second != F_DUPFD_CLOEXEC) return nullptr;
  if ((number == SYS_write || number == SYS_writev) && first == STDERR_FILENO) return nullptr;
  for (const Call& call : failing_calls) {
    if (call.number == number) return &call;
  }
  return nullptr;
}

}  // namespace spry::test
