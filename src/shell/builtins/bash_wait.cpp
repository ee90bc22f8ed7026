// bash's `wait`.

#include <sys/wait.h>

#include <algorithm>
#include <climits>

#include "shell/builtins/all.hpp"
#include "shell/builtins/job_id.hpp"
#include "shell/builtins/support.hpp"
#include "shell/builtins/wait.hpp"
#include "shell/expand/assignments.hpp"
#include "shell/expand/coprocess.hpp"
#include "shell/io/notices.hpp"

namespace spry::builtins {
namespace {

struct Waited {
  int status = 0;
  pid_t pid = 0;  // Whose status it is, if anyone's.
  bool ends_command = false;
};

Waited interrupted_by(int signal) { return {state::status_signal_base + signal, 0, true}; }

Waited take_result(Context& context, state::Job& job, pid_t pid) {
  const Waited waited{state::exit_status_of(job.wait_status()), pid};
  if (job.phase != state::Phase::ended) return waited;
  io::announce_dead_jobs(context.state, context.io);
  context.state.rules->keeps_waited_statuses ? context.state.jobs.shelve(job)
                                             : context.state.jobs.remove(job);
  return waited;
}

Waited wait_for_all(Context& context) {
  state::Jobs& jobs = context.state.jobs;
  if (const int signal = await_children(context, [&] { return jobs.has_own_running(); }))
    return interrupted_by(signal);
  io::announce_dead_jobs(context.state, context.io);
  jobs.remove_ended();
  return {};
}

Waited wait_for_any(Context& context, Arguments ids) {
  state::Jobs& jobs = context.state.jobs;
  std::vector<state::Job*> candidates = ids.empty() ? jobs.listed() : std::vector<state::Job*>();
  for (const std::string_view id : ids) candidates.push_back(find_job_or_pid(context, id));
  std::erase_if(candidates,
                [&](const state::Job* job) { return job == nullptr || !jobs.is_own(*job); });
  const auto first_in = [&](state::Phase phase) {
    return std::ranges::find(candidates, phase, &state::Job::phase);
  };
  jobs.reap();
  const int signal = await_children(context, [&] {
    return first_in(state::Phase::ended) == candidates.end() &&
           first_in(state::Phase::running) != candidates.end();
  });
  if (signal != 0) return interrupted_by(signal);
  const auto ended = first_in(state::Phase::ended);
  if (ended == candidates.end()) return {state::status_not_found};
  return take_result(context, **ended, (*ended)->stages.back().pid);
}

Waited wait_for_one(Context& context, std::string_view id, bool until_ended) {
  state::Jobs& jobs = context.state.jobs;
  state::Job* job = nullptr;
  pid_t pid = 0;
  if (id.starts_with('%')) {
    job = find_job(context, id);
    if (job == nullptr) return {state::status_not_found};
    pid = job->stages.back().pid;
  } else if (const auto number = parse_padded(id);
             number && is_digit(id[0]) && *number <= INT_MAX) {
    pid = static_cast<pid_t>(*number);
    job = jobs.by_pid(pid);
    const std::optional<int> known = jobs.status_of_revealed(pid);
    if (known && job == nullptr) return {state::exit_status_of(*known), pid};
  } else {
    context.complain({"`", id, "': not a pid or valid job spec"});
    return {1, 0, !id.empty() && is_digit(id[0])};
  }
  if (job == nullptr || !jobs.is_own(*job)) {
    context.complain({"pid ", Decimal(pid), " is not a child of this shell"});
    return {state::status_not_found};
  }
  if (job->phase == state::Phase::stopped) jobs.reap();
  const int signal = await_children(context, [&] {
    return until_ended ? job->phase != state::Phase::ended : job->phase == state::Phase::running;
  });
  return signal != 0 ? interrupted_by(signal) : take_result(context, *job, pid);
}

/// For -p. False after a report.
bool clear_pid_variable(Context& context, std::string_view name) {
  if (!expand::is_reference(context.expander, name)) {
    refuse_name(context, name);
    return false;
  }
  if (!is_name(name) || context.state.variables.unset(context.state.variables.named(name)))
    return true;
  context.complain({name, ": cannot unset: readonly variable"});
  return false;
}

}  // namespace

Result run_bash_wait(Context& context, Arguments arguments) {
  OptionReader options(context, arguments, "fnp:");
  bool takes_any = false;
  bool until_ended = false;
  std::optional<std::string_view> pid_name;
  while (const char letter = options.next()) {
    takes_any |= letter == 'n';
    until_ended |= letter == 'f';
    if (letter == 'p') pid_name = options.value();
  }
  if (options.failed()) return state::status_error;
  if (pid_name && !clear_pid_variable(context, *pid_name)) return 1;
  const Arguments ids = options.operands();
  Waited waited = takes_any     ? wait_for_any(context, ids)
                  : ids.empty() ? wait_for_all(context)
                                : Waited();
  for (std::size_t i = 0; !takes_any && i < ids.size() && !waited.ends_command; ++i) {
    waited = wait_for_one(context, ids[i], until_ended);
  }
  expand::retire_coprocess(context.state, context.io);
  if (pid_name && waited.pid != 0)
    expand::assign_to_name(context.expander, *pid_name, Decimal(waited.pid).view());
  return waited.status;
}

}  // namespace spry::builtins
