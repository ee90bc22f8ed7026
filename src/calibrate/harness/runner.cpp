#include "calibrate/harness/runner.hpp"

#include <fcntl.h>
#include <grp.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <algorithm>
#include <bit>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "calibrate/harness/call_host.hpp"
#include "shell/utilities/identity/forms.hpp"
#include "shell/utilities/support/paths.hpp"
#include "shell/utilities/table.hpp"

namespace spry::calibrate {
namespace {

using utilities::File;

constexpr int could_not_start = 126;
constexpr unsigned seconds_allowed = 20;

struct Pipe {
  File reader;
  File writer;
};

Pipe make_pipe() {
  int ends[2] = {-1, -1};
  require(pipe2(ends, O_CLOEXEC) == 0, "make a pipe");
  return {File::from_call(ends[0]), File::from_call(ends[1])};
}

File make_file() {
  File file = File::from_call(memfd_create("stream", MFD_CLOEXEC));
  require(static_cast<bool>(file), "make a file in memory");
  return file;
}

void write_whole(const File& file, std::string_view bytes) {
  require(write(file.descriptor(), bytes.data(), bytes.size()) == std::ssize(bytes), "write input");
}

std::string read_whole(const File& file) {
  lseek(file.descriptor(), 0, SEEK_SET);
  std::string bytes;
  char block[16384];
  for (ssize_t count = 0; (count = read(file.descriptor(), block, sizeof block)) > 0;) {
    bytes.append(block, static_cast<std::size_t>(count));
  }
  return bytes;
}

File open_source(const Call& call) {
  if (call.source == Source::closed) return {};
  if (call.source == Source::terminal) {
    // A prompt fails at once rather than waiting for an answer.
    return File::from_call(open("/dev/ptmx", O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  }
  if (call.source == Source::file) {
    File file = make_file();
    write_whole(file, call.input);
    lseek(file.descriptor(), 0, SEEK_SET);
    return file;
  }
  Pipe pipe = make_pipe();
  if (call.input.size() > 4096) fcntl(pipe.writer.descriptor(), F_SETPIPE_SZ, call.input.size());
  fcntl(pipe.writer.descriptor(), F_SETFL, O_NONBLOCK);
  write_whole(pipe.writer, call.input);
  return std::move(pipe.reader);
}

Pipe open_sink(const Call& call, const std::string& root) {
  const auto open_to_write = [](const std::string& path) {
    return File::from_call(open(path.c_str(), O_WRONLY | O_APPEND | O_NOCTTY | O_CLOEXEC));
  };
  switch (call.sink) {
    case Sink::pipe: return make_pipe();
    case Sink::file:
    case Sink::fails_at_close: return {{}, make_file()};
    case Sink::full: return {{}, open_to_write("/dev/full")};
    case Sink::broken_pipe:
    case Sink::ignored_pipe: return {{}, make_pipe().writer};
    case Sink::appended_to_f: return {{}, open_to_write(root + "/f")};
    case Sink::written_to_f:
      return {{}, File::from_call(open((root + "/f").c_str(), O_WRONLY | O_CLOEXEC))};
    case Sink::null: return {{}, open_to_write("/dev/null")};
    case Sink::terminal: return {{}, open_to_write("/dev/ptmx")};
    case Sink::closed: break;
  }
  return {};
}

std::vector<std::string> environment_of(const Call& call) {
  std::vector<std::string> entries = call.environment;
  const auto is_path = [](const std::string& entry) { return entry.starts_with("PATH="); };
  if (std::ranges::none_of(entries, is_path)) entries.push_back("PATH=" + search_path());
  return entries;
}

/// Makes close(1) fail as it does when NFS finds the quota used up.
void make_closing_fail() {
  constexpr unsigned low_half = std::endian::native == std::endian::big ? 4 : 0;
  sock_filter code[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
                        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_close, 0, 3),
                        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args) + low_half),
                        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, 1, 0, 1),
                        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EDQUOT),
                        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  const sock_fprog program = {std::size(code), code};
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program);
}

/// What our child tells its parent, in shared memory since it may die of SIGPIPE.
struct Note {
  utilities::Forms forms;
  char declined[128];
};

Note& shared_note() {
  static void* const memory =
      mmap(nullptr, sizeof(Note), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  require(memory != MAP_FAILED, "share memory");
  return *static_cast<Note*>(memory);
}

void place(const File& file, int descriptor) {
  if (file) {
    dup2(file.descriptor(), descriptor);
  } else {
    close(descriptor);
  }
}

void prepare_process(const Call& call) {
  alarm(seconds_allowed);
  umask(call.umask);
  std::signal(SIGPIPE, call.sink == Sink::ignored_pipe ? SIG_IGN : SIG_DFL);
  const rlimit size = {call.file_size_limit, call.file_size_limit};
  if (call.file_size_limit != 0) setrlimit(RLIMIT_FSIZE, &size);
  // Without seccomp, it is an ordinary file for both.
  if (call.sink == Sink::fails_at_close) make_closing_fail();
  if (!call.as_nobody || geteuid() != 0) return;
  if (setgroups(0, nullptr) != 0 || setgid(nobody) != 0 || setuid(nobody) != 0)
    _exit(could_not_start);
}

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

[[noreturn]] void become_real(const Subject& subject, const Call& call, const File& root) {
  std::vector<std::string> arguments = call.arguments;
  std::vector<std::string> environment = environment_of(call);
  if (fchdir(root.descriptor()) == 0) {
    execve(subject.path.c_str(), pointers_to(arguments).data(), pointers_to(environment).data());
  }
  _exit(could_not_start);
}

[[noreturn]] void become_ours(const Subject& subject, const Call& call, const File& root,
                              Note& note) {
  // As in a subshell, the process's own directory is not the utility's.
  if (fchdir(root.descriptor()) != 0 || chdir("..") != 0) _exit(could_not_start);
  CallHost host(root.descriptor(), environment_of(call), call.input);
  if (call.source == Source::pipe) host.show_as_memory(0);
  if (call.sink == Sink::pipe) host.show_as_memory(1);
  const std::vector<std::string_view> arguments(call.arguments.begin(), call.arguments.end());
  note.forms = utilities::forms_of(host, arguments);
  host.note_input_in(note.forms);
  const utilities::Outcome outcome = imitate(*subject.utility, subject.model, host, arguments);
  if (outcome.declined != nullptr) {
    std::snprintf(note.declined, sizeof note.declined, "%s", outcome.declined);
  }
  _exit(outcome.status);
}

Result run(const Subject& subject, const Call& call, const ScratchTree& tree, bool ours) {
  const File root = File::from_call(open(tree.root().c_str(), O_PATH | O_CLOEXEC));
  const File source = open_source(call);
  Pipe sink = open_sink(call, tree.root());
  const File errors =
      call.discards_errors ? File::from_call(open("/dev/null", O_RDWR | O_CLOEXEC)) : make_file();
  Note& note = shared_note() = {};
  static unsigned children = 0;
  const bool is_counted = ++children % 3 == 0;  // Writing coverage takes longer than the call.
  const pid_t child = fork();
  require(child >= 0, "make a process");
  if (child == 0 && !is_counted) setenv("SPRY_TEST_UNCOUNTED", "", 1);
  if (child == 0) {
    place(source, 0);
    place(sink.writer, 1);
    place(errors, 2);
    prepare_process(call);
    if (ours) become_ours(subject, call, root, note);
    become_real(subject, call, root);
  }
  Result result;
  if (call.sink == Sink::pipe) {
    sink.writer = File();
    result.output = read_whole(sink.reader);
  }
  int status = 0;
  require(waitpid(child, &status, 0) == child, "wait for a process");
  result.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  if (call.sink == Sink::file || call.sink == Sink::fails_at_close)
    result.output = read_whole(sink.writer);
  result.errors = read_whole(errors);
  result.declined = note.declined;
  result.forms = note.forms;
  int left = 0;
  if (source) ioctl(source.descriptor(), FIONREAD, &left);
  result.input_left = static_cast<std::size_t>(left);
  return result;
}

}  // namespace

Result Runner::run_ours(const Subject& subject, const Call& call) {
  tree_.make(call.files, call.as_nobody, call.disk_size);
  const std::string before = tree_.describe(false);
  Result result = run(subject, call, tree_, true);
  if (result.declined.empty()) {
    result.files = tree_.describe(call.compares_access_times);
    return result;
  }
  const bool has_input = call.source == Source::pipe || call.source == Source::file;
  result.had_effect = !result.output.empty() || !result.errors.empty() ||
                      result.input_left != (has_input ? call.input.size() : 0) ||
                      tree_.describe(false) != before;
  return result;
}

Result Runner::run_real(const Subject& subject, const Call& call) {
  tree_.make(call.files, call.as_nobody, call.disk_size);
  Result result = run(subject, call, tree_, false);
  result.files = tree_.describe(call.compares_access_times);
  return result;
}

}  // namespace spry::calibrate
