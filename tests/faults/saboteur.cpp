// saboteur LOG CALL FIRST LAST ERRNO SHELL ARGUMENT...
//
// Runs the shell, and makes the FIRST to the LAST use of CALL fail with the number ERRNO. Its forks
// share the count, and the programs that it runs are left alone, which strace cannot arrange.
// A failed close loses what was written to the file, as it may on NFS.
// LOG gets a line for each call that could have failed, and says what the shell left behind.

#include <dirent.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/stat.h>
#include <sys/user.h>
#include <sys/wait.h>

#include <csignal>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <set>
#include <string>

#include "calls.hpp"

namespace spry::test {
namespace {

constexpr int status_skipped = 77;

struct Sabotage {
  const char* call;
  long first;
  long last;
  long error;
};

int count_descriptors(pid_t pid) {
  char path[64];
  std::snprintf(path, sizeof path, "/proc/%d/fd", pid);
  DIR* folder = opendir(path);
  if (folder == nullptr) std::abort();
  int count = 0;
  while (const dirent* entry = readdir(folder)) count += entry->d_name[0] == '.' ? 0 : 1;
  closedir(folder);
  return count;
}

std::string descriptor_path(pid_t pid, std::uint64_t descriptor) {
  return "/proc/" + std::to_string(pid) + "/fd/" + std::to_string(descriptor);
}

/// 0 unless it is a regular file with a name.
ino_t file_behind(pid_t pid, std::uint64_t descriptor) {
  struct stat status {};
  stat(descriptor_path(pid, descriptor).c_str(), &status);
  return S_ISREG(status.st_mode) && status.st_nlink > 0 ? status.st_ino : 0;
}

void set_register(pid_t pid, std::size_t offset, long value) {
  ptrace(PTRACE_POKEUSER, pid, offset, value);
}

class Tracer {
 public:
  Tracer(pid_t shell, Sabotage sabotage, std::FILE* log)
      : shell_(shell), sabotage_(sabotage), log_(log), is_failing_{{shell, false}} {}

  /// Returns when every descendant has ended.
  void run() {
    int orphans = 0;
    bool shell_has_ended = false;
    int status = 0;
    for (pid_t pid = 0; (pid = waitpid(-1, &status, __WALL)) > 0;) {
      if (WIFSTOPPED(status)) {
        on_stop(pid, WSTOPSIG(status), status >> 16);
      } else if (pid == shell_) {
        shell_has_ended = true;
        std::fprintf(log_, "status %d\n",
                     WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status));
      } else {
        // The shell dismisses its witness of signals with SIGKILL.
        if (WIFSIGNALED(status) && WTERMSIG(status) != SIGPIPE && WTERMSIG(status) != SIGKILL)
          std::fputs("crashed 1\n", log_);
        if (shell_has_ended) ++orphans;
      }
    }
    std::fprintf(log_, "orphans %d\n", orphans);
  }

 private:
  void on_stop(pid_t pid, int signal, int event) {
    if (event == PTRACE_EVENT_EXEC) {
      ptrace(PTRACE_DETACH, pid, 0, 0);
      return;
    }
    const bool is_new = is_failing_.emplace(pid, false).second;
    const bool is_call = signal == (SIGTRAP | 0x80);
    if (is_call) on_call(pid);
    ptrace(PTRACE_SYSCALL, pid, 0, is_new || is_call || event != 0 ? 0 : signal);
  }

  void on_call(pid_t pid) {
    __ptrace_syscall_info info{};
    ptrace(PTRACE_GET_SYSCALL_INFO, pid, sizeof info, &info);
    if (info.op == PTRACE_SYSCALL_INFO_ENTRY) {
      on_entry(pid, info.entry.nr, info.entry.args);
      if (info.entry.nr == SYS_exit_group && pid == shell_) {
        std::fprintf(log_, "descriptors %d\n", count_descriptors(pid));
      }
    } else if (is_failing_[pid]) {
      set_register(pid, offsetof(user_regs_struct, rax), -sabotage_.error);
    }
  }

  void on_entry(pid_t pid, std::uint64_t number, const std::uint64_t* arguments) {
    if (number == SYS_write) unflushed_.insert(file_behind(pid, arguments[0]));
    if (number == SYS_copy_file_range) unflushed_.insert(file_behind(pid, arguments[2]));
    unflushed_.erase(0);
    const bool can_fail =
        number != SYS_close || unflushed_.erase(file_behind(pid, arguments[0])) != 0;
    is_failing_[pid] = can_fail && should_fail(number, arguments[0], arguments[1]);
    if (!is_failing_[pid]) return;
    if (number != SYS_close) return set_register(pid, offsetof(user_regs_struct, orig_rax), -1);
    if (truncate(descriptor_path(pid, arguments[0]).c_str(), 0) != 0) std::abort();
  }

  bool should_fail(std::uint64_t number, std::uint64_t first, std::uint64_t second) {
    const Call* call = find_call(number, first, second);
    if (call == nullptr) return false;
    std::fprintf(log_, "call %s %s\n", call->name, call->errors);
    if (std::strcmp(call->name, sabotage_.call) != 0) return false;
    ++uses_;
    return uses_ >= sabotage_.first && uses_ <= sabotage_.last;
  }

  pid_t shell_;
  Sabotage sabotage_;
  std::FILE* log_;
  std::map<pid_t, bool> is_failing_;
  std::set<ino_t> unflushed_;
  long uses_ = 0;
};

/// Returns the pid of a traced process that has just executed `command`, or -1.
pid_t start_traced(char** command) {
  const pid_t pid = fork();
  if (pid == 0) {
    if (ptrace(PTRACE_TRACEME, 0, 0, 0) == 0) execv(command[0], command);
    _exit(1);
  }
  int status = 0;
  if (pid < 0 || waitpid(pid, &status, 0) != pid || !WIFSTOPPED(status)) return -1;
  ptrace(PTRACE_SETOPTIONS, pid, 0,
         PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE |
             PTRACE_O_TRACEEXEC | PTRACE_O_EXITKILL);
  ptrace(PTRACE_SYSCALL, pid, 0, 0);
  return pid;
}

}  // namespace
}  // namespace spry::test

int main(int argc, char** argv) {
  std::FILE* log = argc > 6 ? std::fopen(argv[1], "we") : nullptr;
  if (log == nullptr) {
    std::fputs("usage: saboteur LOG CALL FIRST LAST ERRNO SHELL ARGUMENT...\n", stderr);
    return 2;
  }
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  const pid_t shell = spry::test::start_traced(argv + 6);
  if (shell < 0) return access(argv[6], X_OK) == 0 ? spry::test::status_skipped : 2;
  const auto number = [&](int index) { return std::strtol(argv[index], nullptr, 10); };
  spry::test::Tracer(shell, {argv[2], number(3), number(4), number(5)}, log).run();
  return std::fclose(log) == 0 ? 0 : 2;
}
