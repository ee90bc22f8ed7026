// The table of children and jobs.

#include "shell/state/jobs.hpp"

#include <sys/wait.h>

#include <algorithm>
#include <cerrno>
#include <ctime>

#include "shell/profile/hooks.hpp"
#include "shell/state/flow.hpp"
#include "shell/state/relay.hpp"
#include "shell/state/signals.hpp"

namespace spry::state {
namespace {

// How many ended jobs are remembered: any job, and then one whose pid the script has seen.
constexpr std::size_t most_ended = 256;
constexpr std::size_t most_kept = 32768;

constexpr int lost_child_status = status_not_found << 8;
constexpr int stopped_mark = 0x7F;

void apply_status(Process& process, int wait_status) {
  if (WIFCONTINUED(wait_status)) {
    process.phase = Phase::running;
  } else {
    process.phase = WIFSTOPPED(wait_status) ? Phase::stopped : Phase::ended;
    process.wait_status = wait_status;
  }
}

bool record_among(std::span<Process> processes, pid_t pid, int wait_status) {
  for (Process& process : processes) {
    if (process.pid != pid || process.phase == Phase::ended) continue;
    apply_status(process, wait_status);
    return true;
  }
  return false;
}

auto find_process(std::vector<Process>& processes, pid_t pid) {
  auto found = processes.begin();
  while (found != processes.end() && found->pid != pid) ++found;
  return found;
}

void move_to(std::list<Job>& list, Job& job) {
  list.splice(list.end(), *job.list, job.position);
  job.list = &list;
}

}  // namespace

Jobs::Jobs(const std::uint32_t& subshell_depth, const Options& options, const Rules* const& rules)
    : depth_(subshell_depth), options_(options), rules_(rules) {}

void Jobs::reserve_child() {
  signals::keep_child_statuses();
  if (expected_.size() == expected_.capacity()) expected_.reserve(expected_.size() * 2 + 8);
}

bool Jobs::await_room(int error, int tries) {
  constexpr int most_tries = 175;  // About 15 seconds, in pauses that grow by a millisecond.
  if (error != EAGAIN || !rules_->retries_forks || tries > most_tries ||
      signals::pending_with_action() != 0)
    return false;
  const timespec pause{0, tries * 1'000'000L};
  nanosleep(&pause, nullptr);
  reap();
  return true;
}

void Jobs::expect(pid_t pid) { expected_.push_back({pid}); }

std::optional<int> Jobs::collect(pid_t pid, bool block) {
  return collect(pid, block ? Patience::endless : Patience::none);
}

std::optional<int> Jobs::collect_or_wake(pid_t pid) { return collect(pid, Patience::until_signal); }

void Jobs::abandon_since(std::size_t mark) { expected_.resize(std::min(mark, expected_.size())); }

void Jobs::abandon(pid_t pid) {
  std::erase_if(expected_, [pid](const Process& child) { return child.pid == pid; });
}

std::optional<int> Jobs::collect(pid_t pid, Patience patience) {
  const auto child = find_process(expected_, pid);
  if (child == expected_.end()) return lost_child_status;
  while (child->phase != Phase::ended) {
    if (!take_one(patience) && child->phase != Phase::ended) return std::nullopt;
  }
  const int wait_status = child->wait_status;
  expected_.erase(child);
  return wait_status;
}

bool Jobs::take_one(Patience patience) {
  const int flags =
      (patience == Patience::none ? WNOHANG : 0) | (is_controlling_ ? WUNTRACED | WCONTINUED : 0);
  for (;;) {
    int wait_status = 0;
    const pid_t pid = waitpid(-1, &wait_status, flags);
    if (pid > 0) record(pid, wait_status);
    if (pid >= 0) return pid > 0;
    if (errno != EINTR) break;
    if (patience == Patience::until_signal) return false;
  }
  give_up_on_children();
  return false;
}

void Jobs::record(pid_t pid, int wait_status) {
  profile::child_changed(pid, wait_status);
  if (pid == feeder_) feeder_ = 0;
  relay::note_reaped(pid, wait_status);
  if (record_among(expected_, pid, wait_status) || are_inherited_) return;
  Job* job = by_pid(pid);
  if (job != nullptr && record_among(job->stages, pid, wait_status)) update_phase(*job);
}

/// The kernel says that we have no children, so nobody may go on waiting for one.
void Jobs::give_up_on_children() {
  const auto give_up = [](std::span<Process> processes) {
    for (Process& process : processes) {
      if (process.phase != Phase::ended) apply_status(process, lost_child_status);
    }
  };
  give_up(expected_);
  while (!are_inherited_ && !live_.empty()) {
    give_up(live_.front().stages);
    update_phase(live_.front());
  }
}

void Jobs::update_phase(Job& job) {
  Phase phase = Phase::ended;
  for (const Process& stage : job.stages) phase = std::min(phase, stage.phase);
  if (phase == job.phase) return;
  if (job.phase == Phase::running) --running_;
  job.phase = phase;
  job.has_news = phase != Phase::running;
  switch (phase) {
    case Phase::running: ++running_; break;
    case Phase::stopped: job.recency = ++clock_; break;
    case Phase::ended:
      has_killed_ |= job.follows_bash && WIFSIGNALED(job.stages.back().wait_status);
      has_unshelved_ = true;
      move_to(ended_, job);
      break;
  }
}

void Jobs::reap() {
  added_since_reaping_ = 0;
  while (!are_inherited_ && !live_.empty() && take_one(Patience::none)) {
  }
}

void Jobs::reap_all() {
  while (take_one(Patience::none)) continue;
}

void Jobs::note_stops() {
  for (siginfo_t news{}; waitid(P_ALL, 0, &news, WSTOPPED | WNOHANG) == 0 && news.si_pid != 0;) {
    record(news.si_pid, news.si_status << 8 | stopped_mark);
    news = {};
  }
}

std::size_t Jobs::free_slot() {
  // bash goes on from the highest number in use, which here must not grow without end.
  constexpr std::size_t most_numbers = 4096;
  while (!by_number_.empty() && by_number_.back() == nullptr) by_number_.pop_back();
  first_free_ = std::min(first_free_, by_number_.size());
  while (first_free_ < by_number_.size() && by_number_[first_free_] != nullptr) ++first_free_;
  const bool takes_next = rules_->has_bash_jobs && by_number_.size() < most_numbers;
  const std::size_t slot = takes_next ? by_number_.size() : first_free_;
  if (slot == by_number_.size()) by_number_.push_back(nullptr);
  return slot;
}

Job& Jobs::add(const Launch& launch) {
  if (std::exchange(are_inherited_, false)) {
    for (std::list<Job>* list : {&live_, &ended_, &kept_}) {
      while (!list->empty()) remove(list->front());
    }
  }
  const std::size_t slot = free_slot();
  std::vector<Process> stages(launch.stages.begin(), launch.stages.end());

  Job& job = live_.emplace_back();
  job.list = &live_;
  job.position = std::prev(live_.end());
  job.number = static_cast<int>(slot + 1);
  job.follows_bash = rules_->has_bash_jobs;
  job.pipefail = launch.pipefail;
  job.group = launch.group;
  job.depth = depth_;
  job.recency = ++clock_;
  job.stages = std::move(stages);
  job.command = launch.command;
  job.unit = launch.unit;
  by_number_[slot] = &job;
  ++running_;

  for (Process& stage : job.stages) {
    stage.phase = Phase::ended;
    const auto child = find_process(expected_, stage.pid);
    if (child == expected_.end()) continue;
    stage = *child;
    expected_.erase(child);
    by_pid_[stage.pid] = &job;
  }
  update_phase(job);
  return job;
}

int Jobs::add_background(const Launch& launch) {
  // The kernel looks at every child to answer, so with many of them we ask less often.
  if (++added_since_reaping_ > running_ / 16) reap();
  forget_oldest();
  newest_ = &add(launch);
  return newest_->number;
}

void Jobs::forget_oldest() {
  while (ended_.size() > most_ended) {
    Job& job = ended_.front();
    if (job.pid_was_seen) {
      move_to(kept_, job);
    } else {
      remove(job);
    }
  }
  while (kept_.size() > most_kept) remove(kept_.front());
}

void Jobs::release_number(Job& job) {
  if (job.number == 0) return;
  const auto slot = static_cast<std::size_t>(std::exchange(job.number, 0) - 1);
  by_number_[slot] = nullptr;
  first_free_ = std::min(first_free_, slot);
}

/// A notice that the user did not ask for must not cost them the status that `wait $!` gives.
void Jobs::retire(Job& job) {
  if (job.pid_was_seen || &job == newest_) return release_number(job);
  remove(job);
}

void Jobs::shelve(Job& job) {
  release_number(job);
  job.pid_was_seen = true;
  job.has_news = false;
}

void Jobs::shelve_ended() {
  if (!std::exchange(has_unshelved_, false)) return;
  for (Job& job : ended_) {
    if (job.number != 0 && is_own(job)) shelve(job);
    has_unshelved_ |= job.number != 0;
  }
}

Job* Jobs::take_killed() {
  for (Job& job : ended_) {
    if (job.number == 0 || !is_own(job) || !WIFSIGNALED(job.stages.back().wait_status)) continue;
    shelve(job);
    return &job;
  }
  has_killed_ = false;
  return nullptr;
}

std::vector<Job*> Jobs::listed() const {
  std::vector<Job*> all = by_number_;
  std::erase(all, nullptr);
  return all;
}

void Jobs::remove(Job& job) {
  if (job.phase == Phase::running) --running_;
  for (const Process& stage : job.stages) {
    if (by_pid(stage.pid) == &job) by_pid_.erase(stage.pid);
  }
  release_number(job);
  if (newest_ == &job) newest_ = nullptr;
  job.list->erase(job.position);
}

void Jobs::remove_ended() {
  for (std::list<Job>* list : {&ended_, &kept_}) {
    while (!list->empty() && is_own(list->front())) remove(list->front());
  }
}

void Jobs::forget_children() {
  expected_.clear();
  coprocess.pid = feeder_ = 0;
  are_inherited_ = true;
  is_controlling_ = is_interactive_ = false;
  terminal_.abandon();
}

Job* Jobs::by_number(std::int64_t number) const {
  const auto slot = static_cast<std::size_t>(number) - 1;
  return slot < by_number_.size() ? by_number_[slot] : nullptr;
}

Job* Jobs::by_pid(pid_t pid) const {
  const auto found = by_pid_.find(pid);
  return found != by_pid_.end() ? found->second : nullptr;
}

}  // namespace spry::state
