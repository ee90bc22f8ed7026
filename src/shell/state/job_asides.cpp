// The part of Jobs that keeps process substitutions and disowned jobs for `$!` and `wait`.

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <limits>

#include "shell/state/jobs.hpp"
#include "sys/raw.hpp"

namespace spry::state {
namespace {

// A token holds a wait status, and a serial number that tells it from the others.
constexpr int statuses = 1 << 16;
constexpr int serial_numbers = 1 << 14;
constexpr std::size_t most_revealed = 1024;

}  // namespace

pid_t Jobs::add_aside(Process process) {
  if (process.pid != 0) {
    add_background({{&process, 1}, nullptr, {}});
    release_number(*newest_);
    return process.pid;
  }
  tokens_ = tokens_ % serial_numbers + 1;
  const pid_t token = -(tokens_ * statuses + process.wait_status);
  std::erase_if(revealed_, [token](const Revealed& old) { return old.token == token; });
  return token;
}

pid_t Jobs::reveal(pid_t background_pid) {
  if (background_pid >= 0) {
    // Its status must now be kept until it is asked for.
    if (newest_ != nullptr) newest_->pid_was_seen = true;
    return background_pid;
  }
  const auto known = std::ranges::find(revealed_, background_pid, &Revealed::token);
  if (known != revealed_.end()) return known->pid;
  reserve_child();
  const pid_t child = fork();
  if (child == 0) _exit(0);
  // No process ever has the highest pid_t, so it too names one that has ended.
  const pid_t pid = child > 0 ? child : std::numeric_limits<pid_t>::max();
  if (child > 0) sys::raw_retry(SYS_wait4, child, nullptr, 0, nullptr);
  remember({background_pid, pid});
  return pid;
}

void Jobs::disown(Job& job) {
  if (job.phase == Phase::ended) return shelve(job);
  remember({0, job.stages.back().pid});
  remove(job);
}

void Jobs::remember(Revealed ended) {
  if (revealed_.size() == most_revealed) revealed_.pop_back();
  revealed_.insert(revealed_.begin(), ended);
}

std::optional<int> Jobs::status_of_revealed(pid_t pid) const {
  const auto known = std::ranges::find(revealed_, pid, &Revealed::pid);
  return known != revealed_.end() ? std::optional(-known->token % statuses) : std::nullopt;
}

}  // namespace spry::state
