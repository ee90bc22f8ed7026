// The part of Jobs that moves jobs between foreground and background, and reports on them.

#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>

#include "shell/state/jobs.hpp"
#include "shell/state/signals.hpp"
#include "shell/state/witness.hpp"
#include "sys/raw.hpp"

namespace spry::state {
namespace {

constexpr signals::Set stop_signals =
    signals::bit(SIGTSTP) | signals::bit(SIGTTIN) | signals::bit(SIGTTOU);

}  // namespace

void Jobs::start_control(bool interactive) {
  is_controlling_ = true;
  is_interactive_ = interactive;
  signals::keep_child_statuses();
  witness::dismiss();  // The shell may change its group.
  terminal_.acquire(interactive);
  // The shell may have to report an error while a job that is half started has the terminal.
  signals::mute(interactive ? stop_signals : terminal_.exists() ? signals::bit(SIGTTOU) : 0);
}

void Jobs::stop_control() {
  is_controlling_ = false;
  release_terminal();
  signals::mute(0);
}

void Jobs::release_terminal() {
  witness::dismiss();
  // One whose reader is in the background may live on, so this wait has an end.
  constexpr int most_pauses = 100;
  for (int pauses = 0; feeder_ != 0 && pauses < most_pauses; ++pauses) {
    if (waitpid(feeder_, nullptr, WNOHANG) != 0) feeder_ = 0;
    if (feeder_ != 0) poll(nullptr, 0, 1);
  }
  terminal_.release();
}

void Jobs::regain_terminal() {
  terminal_.acquire(is_interactive_);
  terminal_.take_back();
}

std::vector<Job*> Jobs::by_currency() const {
  std::vector<Job*> all = listed();
  const auto key = [](const Job* job) {
    return std::pair(job->phase == Phase::stopped, job->recency);
  };
  std::sort(all.begin(), all.end(), [&](const Job* a, const Job* b) { return key(a) > key(b); });
  return all;
}

int Jobs::send(Job& job, int signal) {
  if (job.phase == Phase::ended) return ESRCH;
  if (job.group != 0) {
    if (kill(-job.group, signal) != 0) return errno;
    note_signal(-job.group, signal);
    return 0;
  }
  int error = 0;
  for (const Process& stage : job.stages) {
    if (stage.phase == Phase::ended) continue;
    if (kill(stage.pid, signal) == 0) {
      note_signal(stage.pid, signal);
    } else {
      error = errno;
    }
  }
  return error;
}

void Jobs::note_signal(pid_t target, int signal) {
  Job* job = by_pid(std::abs(target));
  if (job == nullptr || !is_own(*job)) return;
  if (signal != 0 && signal != SIGCONT) job->last_signal_sent = signal;
  if (signal != SIGCONT && signal != SIGKILL) return;
  for (Process& stage : job->stages) {
    const bool was_reached = target < 0 || stage.pid == target;
    if (was_reached && stage.phase == Phase::stopped) stage.phase = Phase::running;
  }
  update_phase(*job);
}

void Jobs::resume_in_background(Job& job) {
  send(job, SIGCONT);
  job.recency = ++clock_;
  newest_ = &job;
}

Jobs::Outcome Jobs::resume_in_foreground(Job& job) {
  if (job.phase != Phase::ended) {
    terminal_.lend_to(job.group, job.modes);
    send(job, SIGCONT);
  }
  return await_foreground(job);
}

Jobs::Outcome Jobs::run_in_foreground(const Launch& launch) {
  Job& job = add(launch);
  const int number = job.number;
  Outcome outcome = await_foreground(job, launch.stages);
  outcome.abandons_command = is_interactive_ && by_number(number) != nullptr;
  return outcome;
}

Jobs::Outcome Jobs::await_foreground(Job& job, std::span<Process> results) {
  while (job.phase == Phase::running) {
    announce_news();
    take_one(Patience::endless);
  }
  std::copy_n(job.stages.begin(), results.size(), results.begin());
  const bool had_terminal = terminal_.take_back();
  const int wait_status = job.wait_status();
  Outcome outcome;
  outcome.status = exit_status_of(wait_status);
  if (job.phase == Phase::stopped) {
    if (had_terminal) job.modes = terminal_.modes();
    const bool follows_echo = had_terminal && WSTOPSIG(wait_status) == SIGTSTP;
    if (is_interactive_) outcome.notice = (follows_echo ? "\n" : "") + job.describe('+', false);
  } else if (WIFSIGNALED(wait_status)) {
    outcome.was_interrupted = had_terminal && WTERMSIG(wait_status) == SIGINT;
    outcome.notice = death_notice(wait_status);
    if (!outcome.notice.empty()) outcome.notice += '\n';
  }
  // A program that exits may have been run to change the modes, as stty is.
  if (had_terminal && is_interactive_ && !WIFEXITED(wait_status)) terminal_.restore_modes();
  mark_reported(job);
  return outcome;
}

void Jobs::mark_reported(Job& job) {
  if (!is_own(job)) return;
  job.has_news = false;
  if (job.phase != Phase::ended) return;
  if (job.pid_was_seen && rules_->keeps_waited_statuses) return shelve(job);
  remove(job);
}

std::string Jobs::take_news() {
  std::string news;
  std::size_t rank = 0;
  for (Job* job : by_currency()) {
    const char mark = currency_mark(rank++);
    if (!std::exchange(job->has_news, false)) continue;
    news += job->describe(mark, false);
    if (job->phase == Phase::ended) retire(*job);
  }
  return news;
}

void Jobs::announce_news() {
  if (!is_controlling_ || !is_interactive_ || depth_ > 0 || !options_.has(Option::notify)) return;
  const std::string news = take_news();
  if (!news.empty()) sys::raw_retry(SYS_write, STDERR_FILENO, news.data(), news.size());
}

bool Jobs::objects_to_exit() {
  if (prompts_until_objection_ > 0) return false;
  reap();
  const auto is_stopped = [&](const Job& job) {
    return job.phase == Phase::stopped && is_own(job);
  };
  if (std::none_of(live_.begin(), live_.end(), is_stopped)) return false;
  prompts_until_objection_ = 2;
  return true;
}

}  // namespace spry::state
