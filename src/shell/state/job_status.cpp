// What wait statuses mean, and how jobs are shown.

#include <sys/wait.h>

#include <algorithm>

#include "base/text.hpp"
#include "shell/state/flow.hpp"
#include "shell/state/jobs.hpp"
#include "shell/state/signal_names.hpp"
#include "shell/syntax/listing.hpp"
#include "shell/syntax/printer.hpp"

namespace spry::state {
namespace {

int deciding_status(std::span<const Process> stages, bool pipefail) {
  while (pipefail && stages.size() > 1 && stages.back().wait_status == 0) {
    stages = stages.first(stages.size() - 1);
  }
  return stages.back().wait_status;
}

std::string describe_death(int wait_status) {
  return concatenate({signals::description_of(WTERMSIG(wait_status)),
                      WCOREDUMP(wait_status) ? " (core dumped)" : ""});
}

std::string describe_phase(const Job& job) {
  if (job.phase == Phase::running) return "Running";
  const int status = job.wait_status();
  if (WIFSIGNALED(status)) return describe_death(status);
  if (WIFEXITED(status)) {
    return status == 0 ? "Done" : concatenate({"Done(", Decimal(WEXITSTATUS(status)), ")"});
  }
  if (WSTOPSIG(status) == SIGTSTP) return "Stopped";
  return concatenate({"Stopped (SIG", signals::name_of(WSTOPSIG(status)), ")"});
}

}  // namespace

int exit_status_of(int wait_status) {
  if (WIFEXITED(wait_status)) return WEXITSTATUS(wait_status);
  return status_signal_base +
         (WIFSTOPPED(wait_status) ? WSTOPSIG(wait_status) : WTERMSIG(wait_status));
}

int pipeline_status(std::span<const Process> stages, bool pipefail) {
  return exit_status_of(deciding_status(stages, pipefail));
}

std::string death_notice(int wait_status) {
  if (!WIFSIGNALED(wait_status)) return {};
  const int signal = WTERMSIG(wait_status);
  return signal == SIGINT || signal == SIGPIPE ? std::string() : describe_death(wait_status);
}

int Job::wait_status() const {
  for (const Process& stage : stages) {
    if (stage.phase == Phase::stopped) return stage.wait_status;
  }
  return deciding_status(stages, pipefail);
}

pid_t Job::leader() const {
  return group != 0 ? group : (follows_bash ? stages.front() : stages.back()).pid;
}

std::string Job::text() const {
  if (command == nullptr) return "";
  return follows_bash ? syntax::command_listing(*command) : syntax::to_text(*command);
}

std::string Job::describe(char mark, bool with_pid) const {
  if (follows_bash) return describe_as_bash(mark, with_pid);
  constexpr std::size_t command_column = 33;
  std::string line = concatenate({"[", Decimal(number), "] ", {&mark, 1}, " "});
  if (with_pid) line += concatenate({Decimal(leader()), " "});
  line += describe_phase(*this);
  line.resize(std::max(line.size() + 1, command_column), ' ');
  return concatenate({line, text(), "\n"});
}

}  // namespace spry::state
