#include "sandbox.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <string_view>
#include <system_error>
#include <vector>

namespace spry::generate {
namespace {

constexpr unsigned seconds_limit = 20;
constexpr size_t output_limit = 4 << 20;
constexpr rlim_t memory_limit = 1 << 30;
constexpr std::array folders = {".", "d", "d/d"};
constexpr std::array<std::string_view, 6> fixtures = {".", "..", "d", "in", "library", "link"};

volatile sig_atomic_t running_group = 0;

void end_running_group(int /*signal*/) {
  if (running_group > 0) kill(-running_group, SIGKILL);
}

int checked(int result, const std::string& what) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), what);
  return result;
}

void write_file(const std::string& path, const std::string& text) {
  // Overwritten in place: some file systems flush a file that is truncated to nothing.
  const int file = checked(open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0644), path);
  checked(static_cast<int>(write(file, text.data(), text.size())), path);
  checked(ftruncate(file, static_cast<off_t>(text.size())), path);
  close(file);
}

std::string read_and_close(int file) {
  std::string text;
  std::array<char, 16384> block;
  while (text.size() < output_limit) {
    const ssize_t size = read(file, block.data(), block.size());
    if (size <= 0) break;
    text.append(block.data(), static_cast<size_t>(size));
  }
  close(file);
  return text;
}

std::vector<std::string> made_in(const std::string& folder) {
  std::vector<std::string> paths;
  DIR* listing = opendir(folder.c_str());
  checked(listing != nullptr ? 0 : -1, folder);
  while (const dirent* entry = readdir(listing)) {
    if (std::ranges::count(fixtures, entry->d_name) == 0) {
      paths.push_back(folder + "/" + entry->d_name);
    }
  }
  closedir(listing);
  std::ranges::sort(paths);
  return paths;
}

std::string describe_and_remove(const std::string& path) {
  struct stat status = {};
  checked(lstat(path.c_str(), &status), path);
  std::string text = "--- " + path + ", mode ";
  for (const int shift : {6, 3, 0}) text += std::to_string(status.st_mode >> shift & 7);
  text += '\n';
  if (S_ISREG(status.st_mode)) text += read_and_close(checked(open(path.c_str(), O_RDONLY), path));
  checked(remove(path.c_str()), path);
  return text;
}

std::string wait_for_all(int shell) {
  std::string ending;
  int status = 0;
  for (int child = 0; (child = wait(&status)) > 0;) {
    if (child != shell) continue;
    ending = WIFEXITED(status) ? "--- status " + std::to_string(WEXITSTATUS(status))
                               : "--- signal " + std::to_string(WTERMSIG(status));
  }
  return ending + '\n';
}

void limit(int resource, rlim_t most) {
  const rlimit both = {most, most};
  checked(setrlimit(resource, &both), "setrlimit");
}

}  // namespace

Sandbox::Sandbox(bool sanitized) {
  const char* temporary = getenv("TMPDIR");
  root_ = std::string(temporary != nullptr ? temporary : "/tmp") + "/spry-generate-XXXXXX";
  checked(mkdtemp(root_.data()) != nullptr ? 0 : -1, root_);
  home_ = root_ + "/home";
  umask(022);
  checked(mkdir(home_.c_str(), 0755), home_);
  checked(chdir(home_.c_str()), home_);
  for (const char* folder : {"d", "d/d"}) checked(mkdir(folder, 0755), folder);
  checked(symlink("d/d", "link"), "link");
  write_file("in", "1 one\n2:two  x\n3 th\\ree\n");
  write_file("d/in", "inner 1\nno newline");
  // It fails only where set -e does not apply, since dash applies that even in a tested dot script.
  write_file("library", "b=sourced\nn=$((n + 1))\n[ $((n % 2)) = 0 ] && return\n");

  checked(prctl(PR_SET_CHILD_SUBREAPER, 1), "prctl");
  signal(SIGALRM, end_running_group);
  limit(RLIMIT_CORE, 0);
  limit(RLIMIT_FSIZE, output_limit);
  if (!sanitized) limit(RLIMIT_AS, memory_limit);
}

Sandbox::~Sandbox() {
  for (const char* path : {"d/in", "d/d", "d", "in", "library", "link", "../script"}) remove(path);
  remove(home_.c_str());
  remove(root_.c_str());
}

void Sandbox::load(const std::string& script) const { write_file(root_ + "/script", script); }

int Sandbox::start(const Shell& shell, int output) const {
  const std::string log = "log_path=" + home_ + "/report";
  std::vector<std::string> variables = {
      "PATH=/usr/bin:/bin",   "SH=" + shell.path,
      "HOME=" + home_,        "OLDPWD=" + home_,
      "UBSAN_OPTIONS=" + log, "ASAN_OPTIONS=detect_leaks=0:hard_rss_limit_mb=1024:" + log};
  if (!shell.variable.empty()) variables.push_back(shell.variable);
  std::vector<char*> environment(variables.size() + 1);
  std::ranges::transform(variables, environment.begin(), [](std::string& v) { return v.data(); });
  std::string name = shell.path.ends_with("bash") ? "bash" : "sh";
  std::string script = root_ + "/script";
  const std::array<char*, 3> arguments = {name.data(), script.data(), nullptr};

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "in", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_addclosefrom_np(&actions, 3);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t all;
  sigfillset(&all);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
  int child = 0;
  const int error = posix_spawn(&child, shell.path.c_str(), &actions, &attributes, arguments.data(),
                                environment.data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), shell.path);
  return child;
}

std::string Sandbox::run(const Shell& shell) const {
  std::array<int, 2> ends = {};
  checked(pipe2(ends.data(), O_CLOEXEC), "pipe");
  running_group = start(shell, ends[1]);
  close(ends[1]);
  alarm(seconds_limit);
  std::string outcome = read_and_close(ends[0]);
  outcome += wait_for_all(running_group);
  if (alarm(0) == 0) outcome += "--- stopped after too long, under " + shell.variable + '\n';
  running_group = 0;
  for (const char* folder : folders) {
    for (const std::string& path : made_in(folder)) outcome += describe_and_remove(path);
  }
  return outcome;
}

}  // namespace spry::generate
