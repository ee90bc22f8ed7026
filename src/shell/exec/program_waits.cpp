// The part of Programs that waits for children, and tells how they ended.

#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>

#include "shell/exec/programs.hpp"
#include "shell/expand/coprocess.hpp"
#include "shell/io/notices.hpp"

namespace spry::exec {

using state::Flow;
namespace signals = state::signals;

namespace {

/// It becomes readable when the child ends. None on old kernels.
sys::Descriptor open_ending(pid_t child) {
  return sys::Descriptor(static_cast<int>(syscall(SYS_pidfd_open, child, 0)));
}

}  // namespace

/// Ends the subshells that signals have killed. Gives the signal that ends the shell, if one does.
int Programs::give_up_after_signal(pid_t child) {
  if (signals::pending() == 0) [[likely]]
    return 0;
  subshells_.notice_signals();
  const int signal = signals::pending_fatal();
  if (signal != 0) state_.jobs.abandon(child);
  return signal;
}

int Programs::wait_while_draining(pid_t child) {
  // Without a pidfd, nothing says when the child ends, so look often at first and then less.
  const sys::Descriptor ending = open_ending(child);
  constexpr int longest_pause_ms = 20;
  for (int pause = 1;; pause = std::min(pause * 2, longest_pause_ms)) {
    if (!io_.has_live_captures()) return wait_for(child);
    if (const int signal = give_up_after_signal(child)) return signal;
    if (const auto status = state_.jobs.collect(child, false)) return *status;
    io_.poll_with_captures({ending.get(), POLLIN, 0}, ending ? io::Scheduler::forever : pause);
  }
}

int Programs::wait_for(pid_t child) {
  if (io_.has_live_captures()) return wait_while_draining(child);
  for (;;) {
    if (const int signal = give_up_after_signal(child)) return signal;
    if (const auto status = state_.jobs.collect_or_wake(child)) return *status;
  }
}

/// Empty if the later stages of the pipeline should be kept waiting no longer.
std::optional<int> Programs::wait_briefly(pid_t child) {
  const sys::Descriptor ending = open_ending(child);
  while (ending && subshells_.patience_for_child() > 0) {
    subshells_.notice_signals();
    constexpr int glance_ms = 1;
    const auto wakeup = io_.poll_with_captures({ending.get(), POLLIN, 0}, glance_ms);
    if (wakeup == io::Table::Wakeup::ready || wakeup == io::Table::Wakeup::failed ||
        io_.is_full(STDOUT_FILENO))
      break;
  }
  return state_.jobs.collect(child, false);
}

int Programs::wait_in_stage(pid_t child, state::relay::Line& line) {
  if (const std::optional<int> wait_status = wait_briefly(child)) return *wait_status;
  state_.jobs.abandon(child);
  line.send_status_of(child);
  subshells_.give_way();
  while (io_.has_live_captures() &&
         io_.poll_with_captures({line.descriptor(), POLLIN, 0}, io::Scheduler::forever) !=
             io::Table::Wakeup::ready) {
  }
  signals::InterruptDeferral deferral(state_.rules->has_bash_jobs);
  const std::optional<int> wait_status = line.receive();
  // The shell was killed, and a subshell without a trap of its own may end with it.
  if (!wait_status) signals::die_by(SIGKILL);
  deferral.note_ending(*wait_status);
  return *wait_status;
}

void Programs::announce_deaths(std::span<const state::Process> processes,
                               const syntax::Node* command) {
  if (signals::pending_fatal() != 0) return;
  if (state_.rules->has_bash_jobs) {
    if (!subshells_.is_in_substitution()) io::announce_death(state_, io_, processes, command);
    return;
  }
  for (const state::Process& process : processes) {
    const std::string notice = state::death_notice(process.wait_status);
    if (!notice.empty()) io_.write(STDERR_FILENO, notice + '\n');
  }
}

void Programs::collect(std::span<state::Process> processes) {
  io_.give_back_read_ahead();
  for (state::Process& process : processes) {
    if (process.pid == 0) continue;
    signals::InterruptDeferral deferral(state_.rules->has_bash_jobs);
    process.wait_status = wait_for(process.pid);
    deferral.note_ending(process.wait_status);
  }
  if (signals::pending() != 0) subshells_.notice_signals();
}

/// Sets LINES and COLUMNS, as bash does after each foreground job.
void Programs::measure_window() {
  winsize window{};
  may_have_window_ = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0;
  if (window.ws_row == 0 || window.ws_col == 0) return;
  for (const auto& [name, size] : {std::pair("LINES", window.ws_row), {"COLUMNS", window.ws_col}}) {
    if (state_.variables.get(name) != Decimal(size).view())
      state_.variables.assign(state_.variables.named(name), std::int64_t{size});
  }
}

void Programs::await(std::span<state::Process> processes, const syntax::Node* command) {
  collect(processes);
  const auto was_killed = [](const state::Process& each) { return WIFSIGNALED(each.wait_status); };
  if (std::ranges::any_of(processes, was_killed)) announce_deaths(processes, command);
  if (state_.jobs.has_killed()) io::announce_dead_jobs(state_, io_);
  if (state_.jobs.coprocess.pid != 0) expand::retire_coprocess(state_, io_);
  if (state_.rules->command_strings_drop_jobs && state_.options.has(state::Option::command_string))
    state_.jobs.shelve_ended();
  follow_window();
}

void Programs::await_substitution(state::Process& process) {
  if (!state_.rules->has_bash_jobs) return await({&process, 1});
  collect({&process, 1});
  // bash passes on an interrupt that has ended one.
  if (!WIFSIGNALED(process.wait_status) || WTERMSIG(process.wait_status) != SIGINT ||
      (signals::pending() & signals::bit(SIGINT)) != 0)
    return;
  subshells_.detach_innermost("a subshell interrupts itself");
  kill(getpid(), SIGINT);
}

Flow Programs::finish(const state::Launch& launch) {
  if (!state_.controls_jobs) {
    await(launch.stages, launch.command);
    state_.status = state::pipeline_status(launch.stages, launch.pipefail);
    return Flow::next;
  }
  const state::Jobs::Outcome outcome = state_.jobs.run_in_foreground(launch);
  if (!outcome.notice.empty()) io_.write(STDERR_FILENO, outcome.notice);
  follow_window();
  return state_.follow_job(outcome);
}

}  // namespace spry::exec
