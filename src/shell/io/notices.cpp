#include "shell/io/notices.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <vector>

#include "shell/io/report.hpp"

namespace spry::io {
namespace {

/// Such a death gets at most the signal's name.
bool is_expected(const state::State& state, int signal) {
  return signal == SIGINT || signal == SIGPIPE || signal == SIGTERM ||
         state.traps.action(signal) != nullptr;
}

}  // namespace

void announce_death(const state::State& state, Table& table, std::span<const state::Process> stages,
                    const syntax::Node* command) {
  const int wait_status = stages.back().wait_status;
  if (!WIFSIGNALED(wait_status)) return;
  if (is_expected(state, WTERMSIG(wait_status)) || state.options.has(state::Option::interactive)) {
    const std::string notice = state::death_notice(wait_status);
    if (!notice.empty()) table.write(STDERR_FILENO, notice + '\n');
    return;
  }
  std::vector<state::Process> shown(stages.begin(), stages.end());
  for (state::Process& stage : shown) {
    stage.phase = state::Phase::ended;
    if (stage.pid == 0) stage.pid = getpid();
  }
  report(state, table, {state::list_stages(shown, command)});
}

void announce_dead_jobs(state::State& state, Table& table) {
  if (state.is_undoable() || state.options.has(state::Option::interactive)) return;
  while (state::Job* job = state.jobs.take_killed()) {
    if (!is_expected(state, WTERMSIG(job->stages.back().wait_status))) {
      report(state, table, {state::list_stages(job->stages, job->command)});
    }
  }
}

}  // namespace spry::io
