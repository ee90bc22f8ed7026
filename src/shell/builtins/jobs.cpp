// jobs, fg and bg.

#include <algorithm>

#include "shell/builtins/all.hpp"
#include "shell/builtins/job_id.hpp"
#include "shell/builtins/support.hpp"

namespace spry::builtins {
namespace {

using state::Job;

/// Null, after a report, unless it is a job that this shell can move.
Job* find_controlled_job(Context& context, std::string_view id) {
  const bool speaks_bash = context.state.rules->bash_messages;
  if (speaks_bash && !context.state.controls_jobs) {
    context.complain({"no job control"});
    return nullptr;
  }
  context.state.jobs.reap();
  Job* job = find_job(context, id);
  if (job == nullptr) return nullptr;
  if (context.state.controls_jobs && job->group != 0 && context.state.jobs.is_own(*job)) return job;
  if (speaks_bash) {
    context.complain({"job ", Decimal(job->number), " started without job control"});
  } else {
    context.complain({"job ", id, " is not under job control"});
  }
  return nullptr;
}

void show(Context& context, Job& job, std::size_t rank, char style) {
  job.pid_was_seen |= style != 0;
  if (style == 'p') return print(context, {Decimal(job.leader()), "\n"});
  context.out.append(job.describe(state::currency_mark(rank), style == 'l'));
  context.state.jobs.mark_reported(job);
}

}  // namespace

Result run_jobs(Context& context, Arguments arguments) {
  OptionReader options(context, arguments, "lp");
  const char style = options.last();
  if (options.failed()) return state::status_error;
  state::Jobs& jobs = context.state.jobs;
  jobs.reap();
  if (options.operands().empty()) {
    std::size_t rank = 0;
    for (Job* job : jobs.by_currency()) show(context, *job, rank++, style);
  }
  for (const std::string_view id : options.operands()) {
    Job* job = find_job(context, id);
    if (job == nullptr) return state::status_error;
    const auto ranked = jobs.by_currency();
    const auto rank = std::find(ranked.begin(), ranked.end(), job) - ranked.begin();
    show(context, *job, static_cast<std::size_t>(rank), style);
  }
  return 0;
}

Result run_fg(Context& context, Arguments arguments) {
  OptionReader options(context, arguments, "");
  if (options.next(); options.failed()) return state::status_error;
  const Arguments ids = options.operands();
  state::State& state = context.state;
  for (const std::string_view id : ids.empty() ? current_job : ids) {
    Job* job = find_controlled_job(context, id);
    if (job == nullptr) return state.rules->expansion_error_status;
    print(context, {job->text(), "\n"});
    flush(context);
    const state::Jobs::Outcome outcome = state.jobs.resume_in_foreground(*job);
    if (!outcome.notice.empty()) context.io.write(STDERR_FILENO, outcome.notice);
    state.follow_job(outcome);
    if (outcome.was_interrupted) break;
  }
  return state.status;
}

Result run_bg(Context& context, Arguments arguments) {
  OptionReader options(context, arguments, "");
  if (options.next(); options.failed()) return state::status_error;
  const Arguments ids = options.operands();
  for (const std::string_view id : ids.empty() ? current_job : ids) {
    Job* job = find_controlled_job(context, id);
    if (job == nullptr) return context.state.rules->expansion_error_status;
    if (!job->follows_bash) {
      print(context, {"[", Decimal(job->number), "] ", job->text(), "\n"});
    } else if (job->phase == state::Phase::running) {
      context.complain({"job ", Decimal(job->number), " already in background"});
    } else {
      const bool is_current = job == context.state.jobs.by_currency()[0];
      print(context, {"[", Decimal(job->number), is_current ? "]+ " : "]- ", job->text(), " &\n"});
    }
    flush(context);
    context.state.jobs.resume_in_background(*job);
    context.state.background_pid = job->stages.back().pid;
  }
  return 0;
}

}  // namespace spry::builtins
