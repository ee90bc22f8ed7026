// old_linux PROGRAM [ARGUMENT...]: runs a program with only the system calls of Linux 4.18.

#include <cstdio>

#include "library/systems.hpp"

namespace {

/// rseq was the last call that 4.18 added, and later ones have higher numbers.
bool refuse_later_calls() {
  sock_filter code[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JGT | BPF_K, SYS_rseq, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  };
  const sock_fprog program = {std::size(code), code};
  return syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, 0, &program) == 0;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc > 1 && spry::test::imitate("old-kernel") && refuse_later_calls()) {
    execvp(argv[1], argv + 1);
  }
  std::perror("old_linux");
  return 2;
}
