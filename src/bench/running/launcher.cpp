#include "bench/running/launcher.hpp"

#include <fcntl.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>

#include "base/text.hpp"
#include "bench/support/failure.hpp"
#include "bench/support/strings.hpp"

namespace spry::bench {
namespace {

volatile std::sig_atomic_t running_child = 0;
volatile std::sig_atomic_t held_signal = 0;
volatile std::sig_atomic_t timed_out = 0;

/// The child may have left the group that it was given.
void kill_with_group(pid_t child) {
  kill(-child, SIGKILL);
  kill(child, SIGKILL);
}

void on_signal(int number) {
  const int saved_errno = errno;
  if (number == SIGALRM) {
    timed_out = 1;
  } else {
    held_signal = number;
  }
  if (running_child > 0) kill_with_group(running_child);
  errno = saved_errno;
}

void set_handler(int number, void (*handler)(int)) {
  struct sigaction action {};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  sigaction(number, &action, nullptr);
  sigaddset(&action.sa_mask, number);
  sigprocmask(SIG_UNBLOCK, &action.sa_mask, nullptr);
}

bool is_ignored(int number) {
  struct sigaction action {};
  return sigaction(number, nullptr, &action) == 0 && action.sa_handler == SIG_IGN;
}

void set_alarm(double seconds) {
  constexpr long million = 1'000'000;
  const long microseconds = static_cast<long>(seconds * million) + (seconds > 0 ? 1 : 0);
  const itimerval timer{{}, {microseconds / million, microseconds % million}};
  setitimer(ITIMER_REAL, &timer, nullptr);
}

std::vector<pid_t> list_children() {
  std::vector<pid_t> children;
  const std::string list = read_setting(fmt::format("/proc/self/task/{}/children", getpid()));
  for (const std::string& word : split(list, ' ')) {
    if (const auto pid = parse_decimal(word)) children.push_back(static_cast<pid_t>(*pid));
  }
  return children;
}

std::vector<char*> pointers_to(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& each : strings) pointers.push_back(const_cast<char*>(each.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

/// All that the child needs, made before the clock starts.
struct Plan {
  const char* path;
  std::vector<char*> arguments;
  std::vector<char*> environment;
  const char* directory;
  int input, output, errors;
  volatile int error = 0;
};

// NOLINTBEGIN(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork)
[[gnu::noinline]] pid_t start(Plan& plan) {
  const pid_t child = vfork();
  if (child != 0) return child;
  if (setpgid(0, 0) == 0 && dup2(plan.input, STDIN_FILENO) >= 0 &&
      dup2(plan.output, STDOUT_FILENO) >= 0 && dup2(plan.errors, STDERR_FILENO) >= 0 &&
      (*plan.directory == '\0' || chdir(plan.directory) == 0)) {
    execve(plan.path, plan.arguments.data(), plan.environment.data());
  }
  plan.error = errno;
  _exit(127);
}
// NOLINTEND(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork)

/// The child is in a group of its own, so using the terminal stops it, and it would wait for ever.
bool wants_terminal(int status) {
  return WIFSTOPPED(status) && (WSTOPSIG(status) == SIGTTIN || WSTOPSIG(status) == SIGTTOU);
}

int wait_for(pid_t child, rusage& usage) {
  running_child = child;
  if (held_signal != 0 || timed_out != 0) kill_with_group(child);
  int status = 0;
  do {
    if (TEMP_FAILURE_RETRY(wait4(child, &status, WUNTRACED, &usage)) < 0) {
      fail_with_errno("wait for", "a child");
    }
  } while (WIFSTOPPED(status) && !wants_terminal(status));
  running_child = 0;
  return status;
}

void end_group(pid_t leader) {
  kill(-leader, SIGKILL);
  while (waitpid(-leader, nullptr, 0) > 0) {
  }
}

bool is_program(const std::string& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode) &&
         access(path.c_str(), X_OK) == 0;
}

}  // namespace

Launcher::Launcher(double timeout)
    : timeout_(timeout),
      null_("/dev/null", O_RDWR),
      errors_(File::anonymous()),
      inherited_(list_children()) {
  // Orphans then come to us, so that none can outlive an interruption.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  set_handler(SIGCHLD, SIG_DFL);
  for (const int number : {SIGINT, SIGTERM, SIGQUIT, SIGALRM}) set_handler(number, on_signal);
  if (!is_ignored(SIGHUP)) set_handler(SIGHUP, on_signal);
}

Launcher::~Launcher() {
  if (is_interrupted() || any_timed_out_) end_strays();
  prctl(PR_SET_CHILD_SUBREAPER, 0);
}

Outcome Launcher::run(const Invocation& invocation) {
  if (is_interrupted()) return {Outcome::End::interrupted};
  errors_.clear();
  Plan plan{.path = invocation.path.c_str(),
            .arguments = pointers_to(invocation.arguments),
            .environment = pointers_to(invocation.environment),
            .directory = invocation.directory.c_str(),
            .input = (invocation.input != nullptr ? *invocation.input : null_).fd(),
            .output = (invocation.output != nullptr ? *invocation.output : null_).fd(),
            .errors = invocation.shows_errors ? STDERR_FILENO : errors_.fd()};
  timed_out = 0;
  if (timeout_ > 0) set_alarm(timeout_);

  Outcome outcome;
  rusage usage{};
  const Stopwatch clock;
  const pid_t child = start(plan);
  if (child < 0) plan.error = errno;
  const int status = child < 0 ? 0 : wait_for(child, usage);
  outcome.sample.elapsed = clock.seconds();

  if (timeout_ > 0) set_alarm(0);
  outcome.sample.add(usage);
  outcome.sample.peak_memory = peak_memory_of(usage);
  any_timed_out_ = any_timed_out_ || timed_out != 0;
  if (plan.error != 0) {
    return {Outcome::End::not_started,
            {},
            fmt::format("could not be started: {}", std::strerror(plan.error))};
  }
  if (status != 0) {
    outcome.end = is_interrupted() ? Outcome::End::interrupted : Outcome::End::failed;
    outcome.problem = describe(status);
    const int signal = WIFSTOPPED(status) ? WSTOPSIG(status) : WTERMSIG(status);
    outcome.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + signal;
    if (!WIFEXITED(status)) end_group(child);
  }
  while (waitpid(-1, nullptr, WNOHANG) > 0) {
  }
  return outcome;
}

/// Linux counts the memory that a child had before its exec, which is ours. So a peak is known to
/// be the command's only if it lies above ours, by more than the error of the kernel's counters.
double Launcher::peak_memory_of(const rusage& usage) {
  constexpr double kibibyte = 1024;
  constexpr double margin = 1.25;
  const double peak = static_cast<double>(usage.ru_maxrss) * kibibyte;
  if (peak <= margin * own_peak_) return 0;
  own_peak_ = std::strtod(read_setting("/proc/self/status", "VmHWM").c_str(), nullptr) * kibibyte;
  return own_peak_ > 0 && peak > margin * own_peak_ ? peak : 0;
}

std::string Launcher::describe(int status) const {
  if (WIFEXITED(status)) return fmt::format("exited with status {}", WEXITSTATUS(status));
  if (WIFSTOPPED(status)) return "tried to use the terminal";
  if (timed_out != 0) return fmt::format("passed the timeout of {:g} s", timeout_);
  return fmt::format("was ended by signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)));
}

std::string Launcher::explain(std::string_view name, const Outcome& outcome) const {
  constexpr std::size_t most_shown = 8192;
  std::string errors = errors_.tail(most_shown);
  if (errors.ends_with('\n')) errors.pop_back();
  return fmt::format("{} {}{}{}", printable(name), outcome.problem,
                     errors.empty() ? "" : ". Its error output:\n", errors);
}

void Launcher::end_strays() const {
  // Each that ends hands its own children to us.
  for (bool found = true; found;) {
    found = false;
    for (const pid_t child : list_children()) {
      if (std::find(inherited_.begin(), inherited_.end(), child) != inherited_.end()) continue;
      if (kill(child, SIGKILL) == 0 && waitpid(child, nullptr, 0) == child) found = true;
    }
  }
}

bool is_interrupted() { return held_signal != 0; }

void end_by_held_signal() {
  if (!is_interrupted()) return;
  set_handler(held_signal, SIG_DFL);
  kill(getpid(), held_signal);
}

void pin_to_cpus(const std::string& list) {
  cpu_set_t wanted{};
  for (const std::string& range : split(list, ',')) {
    const std::vector<std::string> ends = split(range, '-');
    const std::int64_t first = parse_decimal(ends.front()).value_or(-1);
    const std::int64_t last = parse_decimal(ends.back()).value_or(-1);
    if (ends.size() > 2 || first < 0 || last < first || last >= CPU_SETSIZE) {
      fail("--cpu {}: expected a list of CPUs such as 0,2-3", printable(list));
    }
    for (auto cpu = first; cpu <= last; ++cpu) CPU_SET(static_cast<std::size_t>(cpu), &wanted);
  }
  cpu_set_t granted{};
  if (sched_setaffinity(0, sizeof wanted, &wanted) != 0 ||
      sched_getaffinity(0, sizeof granted, &granted) != 0 || !CPU_EQUAL(&wanted, &granted)) {
    fail("--cpu {}: not all of these CPUs are available", list);
  }
}

std::string find_program(const std::string& name, const std::string& search_path) {
  if (name.find('/') != std::string::npos) return is_program(name) ? name : "";
  for (const std::string& folder : split(search_path, ':')) {
    std::string path = (folder.empty() ? "." : folder) + '/' + name;
    if (is_program(path)) return path;
  }
  return "";
}

std::string own_search_path() { return environment_or("PATH", "/usr/bin:/bin"); }

}  // namespace spry::bench
