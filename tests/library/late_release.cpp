// late_release PROGRAM [ARGUMENT...]: runs a program as gVisor would, where CLONE_CHILD_CLEARTID
// tells nothing of an exec. A tracer takes that flag from each new process. At the end it prints
// how many waits on a shared futex had a time limit of over 10 ms.

#include <elf.h>
#include <linux/futex.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/user.h>
#include <sys/wait.h>

#include <csignal>
#include <cstdio>

#include "library/systems.hpp"

namespace {

int long_waits = 0;

bool is_long(pid_t pid, unsigned long long timeout) {
  constexpr long ten_milliseconds = 10'000'000;
  return timeout != 0 && ptrace(PTRACE_PEEKDATA, pid, timeout + offsetof(timespec, tv_nsec),
                                nullptr) > ten_milliseconds;
}

void handle_call(pid_t pid) {
  user_regs_struct registers = {};
  iovec all = {&registers, sizeof registers};
  ptrace(PTRACE_GETREGSET, pid, NT_PRSTATUS, &all);
#ifdef __x86_64__
  const auto call = registers.orig_rax, operation = registers.rsi, timeout = registers.r10;
  auto& flags = registers.rdi;
#else
  const auto call = registers.regs[8], operation = registers.regs[1], timeout = registers.regs[3];
  auto& flags = registers.regs[0];
#endif
  // Nothing wakes such a wait any more.
  if (call == SYS_futex && operation == FUTEX_WAIT && is_long(pid, timeout)) ++long_waits;
  if (call != SYS_clone || (flags & CLONE_THREAD) != 0) return;
  flags &= ~static_cast<unsigned long long>(CLONE_CHILD_CLEARTID);
  ptrace(PTRACE_SETREGSET, pid, NT_PRSTATUS, &all);
}

/// Returns the status of `first`.
int trace(pid_t first) {
  for (int status = 0;;) {
    const pid_t pid = waitpid(-1, &status, __WALL);
    if (pid < 0 || (pid == first && !WIFSTOPPED(status))) return status;
    if (!WIFSTOPPED(status)) continue;
    const int event = status >> 16;
    if (event == PTRACE_EVENT_SECCOMP) handle_call(pid);
    const bool is_group_stop = event == PTRACE_EVENT_STOP && WSTOPSIG(status) != SIGTRAP;
    ptrace(is_group_stop ? PTRACE_LISTEN : PTRACE_CONT, pid, nullptr,
           event == 0 ? WSTOPSIG(status) : 0);
  }
}

[[noreturn]] void run_traced(int gate, char** argv) {
  using spry::test::filter;
  char byte = 0;
  if (read(gate, &byte, 1) == 0 && close(gate) == 0 && spry::test::imitate("container") &&
      filter(SYS_clone, CLONE_CHILD_CLEARTID, SECCOMP_RET_TRACE) == 0 &&
      filter(SYS_futex, 0, SECCOMP_RET_TRACE) == 0) {
    execv(argv[0], argv);
  }
  std::perror("late_release");
  _exit(2);
}

}  // namespace

int main(int argc, char** argv) {
  int gate[2];
  if (argc < 2 || pipe(gate) != 0) return 2;
  const pid_t child = fork();
  if (child == 0) {
    close(gate[1]);
    run_traced(gate[0], argv + 1);
  }
  constexpr long options = PTRACE_O_TRACESECCOMP | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK |
                           PTRACE_O_TRACECLONE | PTRACE_O_EXITKILL;
  if (child < 0 || ptrace(PTRACE_SEIZE, child, nullptr, options) != 0) std::perror("ptrace");
  close(gate[1]);
  const int status = trace(child);
  std::fprintf(stderr, "long waits: %d\n", long_waits);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
