#include <pthread.h>
#include <spry/spry.h>
#include <sys/socket.h>

#include <cwchar>

#include "library/fixture.hpp"

namespace spry {
namespace {

using test::isolated;
using test::read_file;
using test::write_file;

class Spawn : public test::Tidy {};
class Popen : public test::Tidy {};
class System : public test::Tidy {};
class Execvpe : public test::Tidy {};

struct Script {
  explicit Script(const char* text) : words{"sh", "-c", text, nullptr} {}
  char* const* argv() const { return const_cast<char* const*>(words); }

  const char* words[4];
};

/// "error|step|status|output|errors"
std::string capture(const char* script, spry_options options = {}, spry_exchange exchange = {}) {
  options.flags |= SPRY_SEARCH;
  const int error = spry_capture(&exchange, "sh", &options, Script(script).argv(), nullptr);
  std::string summary = std::string(error != 0 ? strerrorname_np(error) : "") + "|" +
                        (exchange.failed_step != nullptr ? exchange.failed_step : "") + "|" +
                        std::to_string(exchange.status) + "|" + exchange.output.data + "|" +
                        exchange.errors.data;
  spry_exchange_free(&exchange);
  return summary;
}

std::string output_of(const char* command) {
  FILE* stream = spry_popen(command, "r");
  const std::string text = test::read_all(fileno(stream));
  return text + std::to_string(WEXITSTATUS(spry_pclose(stream)));
}

TEST_F(Spawn, WaitsAndKills) {
  for (const auto kill : {spry_kill, spry_kill_group}) {
    spry_process child;
    const spry_options options = {.flags = SPRY_SETPGROUP};
    ASSERT_EQ(spry_spawn(&child, "/bin/sh", &options, Script("exec sleep 60").argv(), nullptr), 0);
    int status = 0;
    EXPECT_EQ(spry_wait(&child, 0, &status), ETIMEDOUT);
    EXPECT_EQ(kill(&child, SIGTERM), 0);
    EXPECT_EQ(spry_wait(&child, 60000, &status), 0);
    EXPECT_EQ(status, SIGTERM);
    EXPECT_EQ(kill(&child, SIGTERM), ESRCH);
    EXPECT_EQ(spry_wait(&child, -1, nullptr), ECHILD);
  }
}

TEST_F(Spawn, ReportsFailures) {
  const int lowest_closed = open("/dev/null", O_RDONLY);
  close(lowest_closed);
  spry_process child;
  EXPECT_EQ(spry_spawn(&child, "sh", nullptr, Script("").argv(), nullptr), ENOENT);
  EXPECT_STREQ(child.failed_step, "exec");
  EXPECT_EQ(child.pid, -1);
  EXPECT_EQ(spry_spawn(&child, nullptr, nullptr, nullptr, nullptr), EINVAL);
  const std::pair<spry_action, const char*> rows[] = {
      {{}, "EINVAL|prepare|-1||"},
      {{.kind = SPRY_CHDIR}, "EINVAL|prepare|-1||"},
      {{.kind = SPRY_CLOSE, .fd = -1}, "EBADF|prepare|-1||"},
      {{.kind = SPRY_CHDIR, .path = "/x"}, "ENOENT|chdir|-1||"},
      {{.kind = SPRY_FCHDIR, .fd = 0}, "ENOTDIR|chdir|-1||"},
      {{.kind = SPRY_DUP2, .fd = 0, .source = -1}, "EBADF|dup2|-1||"},
      {{.kind = SPRY_DUP2, .fd = 0, .source = lowest_closed}, "EBADF|dup2|-1||"},
      {{.kind = SPRY_TCSETPGRP, .fd = 0}, "ENOTTY|tcsetpgrp|-1||"},
  };
  for (const auto& [action, expected] : rows) {
    EXPECT_EQ(capture("", {.actions = &action, .action_count = 1}), expected);
  }
  EXPECT_EQ(capture("", {.flags = 1 << 20}), "EINVAL|prepare|-1||");
}

TEST_F(Spawn, TakesActionsAndAttributes) {
  const spry_action actions[] = {
      {.kind = SPRY_OPEN, .fd = 7, .path = "f", .flags = O_WRONLY | O_CREAT, .mode = 0600},
      {.kind = SPRY_DUP2, .fd = 2, .source = 7},
      {.kind = SPRY_CLOSEFROM, .fd = 3},
  };
  const spry_options options = {
      .flags = SPRY_SETSID | SPRY_SETSIGMASK | SPRY_SETSCHEDULER | SPRY_RESETIDS | SPRY_USE_FORK,
      .actions = actions,
      .action_count = 3,
      .signal_mask = SPRY_SIGNAL(SIGINT),
      .policy = SCHED_BATCH};
  const char* script =
      "echo a >&2; read -r s </proc/$$/stat; set -- $s; echo $(($6 == $$)) ${32} ${41}";
  EXPECT_EQ(capture(script, options), "||0|1 2 3\n|");
  EXPECT_EQ(read_file("f"), "a\n");
}

TEST_F(Spawn, ResetsIds) {
  if (geteuid() != 0) GTEST_SKIP() << "only root can make its ids differ";
  isolated([] {
    ASSERT_EQ(setresuid(test::nobody, 0, 0), 0);
    const char* const argv[] = {"id", "-u", nullptr};
    for (const unsigned flags : {0U, unsigned{SPRY_RESETIDS}}) {
      const spry_options options = {.flags = flags};
      spry_exchange exchange = {};
      EXPECT_EQ(
          spry_capture(&exchange, "/usr/bin/id", &options, const_cast<char* const*>(argv), nullptr),
          0);
      EXPECT_STREQ(exchange.output.data, flags != 0 ? "65534\n" : "0\n");
      spry_exchange_free(&exchange);
    }
    setenv("SPRY_SHELL", "/none", 1);
    EXPECT_EQ(output_of("id -u"), output_of("exec id -u"));
    EXPECT_EQ(output_of("echo a"), "a\n0");
  });
}

TEST_F(Spawn, CapturesWithinLimits) {
  const std::string input(300'000, 'x');
  EXPECT_TRUE(
      capture("cat; echo b >&2; exit 1", {}, {.input = input.data(), .input_size = input.size()}) ==
      "||256|" + input + "|b\n");
  EXPECT_EQ(capture("echo 12345; exec sleep 60", {}, {.max_size = 3, .grace_ms = 60000}),
            "EFBIG||15|123|");
  EXPECT_EQ(capture("exec sleep 60", {}, {.timeout_ms = 10, .grace_ms = 60000}), "ETIMEDOUT||15||");
}

TEST_F(Popen, TakesModes) {
  for (const char* mode : {"", "rw", "w+", "x", "e"}) {
    EXPECT_EQ(spry_popen("true", mode), nullptr);
    EXPECT_EQ(errno, EINVAL);
  }
  for (const std::string_view mode : {"r", "re", "w", "we", "r+", "r+e"}) {
    FILE* stream = spry_popen("exit 3", mode.data());
    EXPECT_EQ(fcntl(fileno(stream), F_GETFD), mode.ends_with('e') ? FD_CLOEXEC : 0);
    EXPECT_EQ(spry_pclose(stream), W_EXITCODE(3, 0));
  }
  EXPECT_EQ(spry_pclose(stdin), -1);
  EXPECT_EQ(errno, ECHILD);
}

TEST_F(Popen, TalksBothWays) {
  FILE* stream = spry_popen("sort", "r+");
  fputs("b\na\n", stream);
  fflush(stream);
  shutdown(fileno(stream), SHUT_WR);
  EXPECT_EQ(test::read_all(fileno(stream)), "a\nb\n");
  EXPECT_EQ(spry_pclose(stream), 0);
}

TEST_F(Popen, ChildrenCloseEarlierStreams) {
  FILE* first = spry_popen("cat >first", "w");
  FILE* second = spry_popen("cat", "w");
  fputs("text", first);
  EXPECT_EQ(spry_pclose(first), 0);  // Would hang if the second child held the pipe.
  EXPECT_EQ(spry_pclose(second), 0);
  EXPECT_EQ(read_file("first"), "text");
}

TEST_F(Popen, WorksWithStandardStreamsClosed) {
  isolated([] {
    for (const int number : {0, 1, 2}) close(number);
    FILE* writer = spry_popen("cat >f", "w");
    EXPECT_EQ(output_of("/bin/echo a"), "a\n0");
    fputs("text", writer);
    EXPECT_EQ(spry_pclose(writer), 0);
    EXPECT_EQ(output_of("cat f"), "text0");
  });
}

TEST_F(Popen, SkipsTheShellOnlyWithoutDoubt) {
  write_file("marker", "#!/bin/sh\necho shell\n", 0755);
  write_file("script", "echo no interpreter line\n", 0755);
  isolated([] {
    const auto reset = [](const char* entry) {
      static const char* entries[4];
      entries[0] = entry, entries[1] = "PATH=/usr/bin:/bin", entries[2] = "SPRY_SHELL=./marker";
      environ = const_cast<char**>(entries);
    };
    reset("A=1");
    EXPECT_EQ(output_of(" expr\t1 +  2 "), "3\n0");
    EXPECT_EQ(output_of("/bin/echo a=b,c@d%"), "a=b,c@d%\n0");
    for (const char* command :
         {"", " ", "echo", "time id", ":", "A=1 id", "-x", "id;", "id\n", "id #", "id ~", "id *",
          "id é", "no-such-program", "./script", "/"}) {
      EXPECT_EQ(output_of(command), "shell\n0") << command;
    }
    for (const char* entry : {"a.b=1", "=", "bare", "IFS=x", "PATH=/bin", "PWD=/proc/self/cwd/."}) {
      reset(entry);
      EXPECT_EQ(output_of("expr 1"), "shell\n0") << entry;
    }
  });
}

TEST_F(Popen, GivesAByteOrientedStream) {
  for (const char* mode : {"r", "w", "r+"}) {
    FILE* stream = spry_popen("true", mode);
    EXPECT_LT(fwide(stream, 0), 0) << mode;
    EXPECT_EQ(spry_pclose(stream), 0);
  }
}

TEST_F(Popen, ACommandTooLongForTheShellNeverRuns) {
  const std::string blanks(32 * static_cast<std::size_t>(sysconf(_SC_PAGESIZE)), ' ');
  for (const std::string& command : {"expr 1" + blanks, "expr 1;" + blanks}) {
    EXPECT_EQ(output_of(command.c_str()), "127");
    EXPECT_EQ(spry_system(command.c_str()), W_EXITCODE(127, 0));
  }
}

TEST_F(Popen, ReportsFaults) {
  isolated([] {
    signal(SIGPIPE, SIG_IGN);
    FILE* stream = spry_popen("true", "w");
    siginfo_t news;
    waitid(P_ALL, 0, &news, WEXITED | WNOWAIT);
    fputs("lost", stream);
    EXPECT_EQ(spry_pclose(stream), -1);
    EXPECT_EQ(errno, EPIPE);

    stream = spry_popen("true", "r");
    wait(nullptr);
    EXPECT_EQ(spry_pclose(stream), -1);
    EXPECT_EQ(errno, ECHILD);

    setenv("SPRY_SHELL", "/none", 1);
    EXPECT_EQ(output_of("true"), "127");
    EXPECT_EQ(spry_system("true"), W_EXITCODE(127, 0));
    EXPECT_NE(spry_system(nullptr), 0);

    const rlim_t usual = test::set_limit(RLIMIT_NOFILE, 3);
    EXPECT_EQ(spry_popen("id", "r"), nullptr);
    EXPECT_EQ(errno, EMFILE);
    test::set_limit(RLIMIT_NOFILE, usual);

    const std::vector<int> before = test::open_descriptors();
    test::give_up_root();
    test::set_limit(RLIMIT_NPROC, 0);
    EXPECT_EQ(spry_popen("id", "r"), nullptr);
    EXPECT_EQ(errno, EAGAIN);
    EXPECT_EQ(spry_system("id"), -1);
    EXPECT_EQ(errno, EAGAIN);
    EXPECT_NE(spry_system(nullptr), 0);
    EXPECT_EQ(test::open_descriptors(), before);
  });
}

TEST_F(System, IgnoresInterruptsOnlyInTheCallerAndOnlyMeanwhile) {
  EXPECT_NE(spry_system(nullptr), 0);
  EXPECT_EQ(spry_system("kill -INT $PPID; kill -QUIT $PPID; kill -INT $$"), SIGINT);
  EXPECT_EQ(signal(SIGINT, SIG_IGN), SIG_DFL);
  EXPECT_EQ(spry_system("kill -INT $$"), 0);
  EXPECT_EQ(signal(SIGINT, SIG_DFL), SIG_IGN);
  EXPECT_EQ(spry_system("grep -q SigBlk:.0000000000000000 /proc/self/status"), 0);
}

TEST_F(System, CancellationEndsTheChild) {
  write_file("program", "#!/bin/sh\n: >started; exec sleep 600\n", 0755);
  const auto body = [](void* command) -> void* {
    spry_system(static_cast<const char*>(command));
    return nullptr;
  };
  for (std::string command : {"./program", "exec ./program"}) {
    pthread_t thread;
    ASSERT_EQ(pthread_create(&thread, nullptr, body, command.data()), 0);
    while (unlink("started") != 0) usleep(500);
    pthread_cancel(thread);
    void* result = nullptr;
    pthread_join(thread, &result);
    EXPECT_EQ(result, PTHREAD_CANCELED);
    EXPECT_EQ(signal(SIGINT, SIG_DFL), SIG_DFL);
  }
}

TEST_F(Execvpe, AgreesWithLibc) {
  mkdir("a", 0755);
  mkdir("b", 0755);
  write_file("a/denied", "");
  write_file("a/later", "");
  write_file("b/later", "#!/bin/sh\nexit $CODE\n", 0755);
  write_file("b/script", "exit $(($1 + CODE))\n", 0755);
  const auto outcome = [](auto exec, const char* file) {
    const char* const argv[] = {file, "100", nullptr};
    const char* const envp[] = {"CODE=101", "PATH=/none", nullptr};
    const pid_t pid = fork();
    if (pid != 0) return WEXITSTATUS(test::status_of(pid));
    setenv("PATH", "none:a:b", 1);
    exec(file, const_cast<char* const*>(argv), const_cast<char* const*>(envp));
    _exit(errno);
  };
  const std::string too_long(300, 'x');
  const std::pair<const char*, int> rows[] = {{"later", 101},
                                              {"script", 201},
                                              {"b/script", 201},
                                              {"denied", EACCES},
                                              {"none", ENOENT},
                                              {"", ENOENT},
                                              {too_long.c_str(), ENAMETOOLONG}};
  for (const auto& [file, expected] : rows) {
    EXPECT_EQ(outcome(spry_execvpe, file), expected) << file;
    EXPECT_EQ(outcome(execvpe, file), expected) << file;
  }
}

}  // namespace
}  // namespace spry
