// bash's jobs, disown and suspend.

#include <algorithm>
#include <climits>

#include "base/quoting.hpp"
#include "shell/builtins/all.hpp"
#include "shell/builtins/job_id.hpp"
#include "shell/builtins/support.hpp"
#include "shell/io/notices.hpp"

namespace spry::builtins {
namespace {

struct JobListing {
  char form = 0;  // l, n or p.
  std::optional<state::Phase> phase;
};

std::vector<state::Job*> jobs_in_view(const state::State& state) {
  const state::JobView view = state.job_view;
  std::vector<state::Job*> all = state.jobs.listed();
  std::erase_if(all, [&](const state::Job* job) {
    if (job->depth < view.least_depth) return true;
    return view.hides_ended && job->phase == state::Phase::ended &&
           job->stages.back().pid != state.background_pid;
  });
  return all;
}

void list_jobs(Context& context, const std::vector<state::Job*>& chosen,
               const JobListing& listing) {
  state::Jobs& jobs = context.state.jobs;
  const std::vector<state::Job*> ranked = jobs.by_currency();
  std::vector<state::Job*> shown;
  for (state::Job* job : chosen) {
    if (listing.phase && job->phase != *listing.phase) continue;
    if (listing.form == 'n' && !job->has_news && job->was_listed) continue;
    job->pid_was_seen |= listing.form == 'p' || listing.form == 'l';
    if (listing.form == 'p') {
      print(context, {Decimal(job->leader()), "\n"});
      continue;
    }
    const std::size_t rank = job == ranked[0] ? 0 : job == ranked[1] ? 1 : 2;
    context.out.append(job->describe(state::currency_mark(rank), listing.form == 'l'));
    if (!job->was_listed || job->has_news) shown.push_back(job);
    job->was_listed |= jobs.is_own(*job);
  }
  std::ranges::sort(shown);
  shown.erase(std::unique(shown.begin(), shown.end()), shown.end());
  for (state::Job* job : shown) jobs.mark_reported(*job);
}

/// For `jobs -x`.
Result run_with_job_pids(Context& context, Arguments words) {
  std::string command;
  for (const std::string_view word : words) {
    const state::Job* job = word.starts_with('%') ? find_job(context, word) : nullptr;
    if (job == nullptr && word.starts_with('%')) return 1;
    command += job != nullptr ? std::string(Decimal(job->leader()).view())
                              : quoted_as(Quoting::single_quotes, word, false);
    command += ' ';
  }
  return context.evaluator.evaluate(command);
}

}  // namespace

Result run_bash_jobs(Context& context, Arguments arguments) {
  OptionReader options(context, arguments, "lpnxrs");
  JobListing listing;
  bool runs_command = false;
  while (const char letter = options.next()) {
    if (letter == 'r' || letter == 's') {
      listing.phase = letter == 'r' ? state::Phase::running : state::Phase::stopped;
    } else if (letter != 'x') {
      listing.form = letter;
    } else if (listing.form == 0) {
      runs_command = true;
    } else {
      context.complain({"no other options allowed with `-x'"});
      return 1;
    }
  }
  if (options.failed()) return state::status_error;
  if (runs_command) return run_with_job_pids(context, options.operands());
  context.state.jobs.reap();
  io::announce_dead_jobs(context.state, context.io);
  if (options.operands().empty()) list_jobs(context, jobs_in_view(context.state), listing);
  int status = 0;
  for (const std::string_view id : options.operands()) {
    state::Job* job = find_job(context, id);
    if (job != nullptr) list_jobs(context, {job}, {listing.form, {}});
    if (job == nullptr) status = 1;
  }
  return status;
}

Result run_disown(Context& context, Arguments arguments) {
  OptionReader options(context, arguments, "ahr");
  bool takes_all = false;
  bool takes_running = false;
  bool keeps = false;  // The shell sends no SIGHUP, so -h has nothing to prevent.
  while (const char letter = options.next()) {
    (letter == 'a' ? takes_all : letter == 'r' ? takes_running : keeps) = true;
  }
  if (options.failed()) return state::status_error;
  state::Jobs& jobs = context.state.jobs;
  const auto disown = [&](state::Job& job) {
    if (!keeps && jobs.is_own(job)) jobs.disown(job);
  };
  Arguments ids = options.operands();
  if (ids.empty() && (takes_all || takes_running)) {
    jobs.reap();
    for (state::Job* job : jobs.listed()) {
      if (!takes_running || job->phase == state::Phase::running) disown(*job);
    }
    return 0;
  }
  int status = 0;
  for (const std::string_view id : ids.empty() ? current_job : ids) {
    state::Job* job = find_job_or_pid(context, id);
    if (job != nullptr) disown(*job);
    if (job == nullptr) status = 1;
  }
  return status;
}

Result run_suspend(Context& context, Arguments arguments) {
  OptionReader options(context, arguments, "f");
  const bool is_forced = options.last() != 0;
  if (options.failed()) return state::status_error;
  const char* objection = !options.operands().empty()    ? "too many arguments"
                          : is_forced                    ? nullptr
                          : !context.state.controls_jobs ? "cannot suspend: no job control"
                          : context.state.options.has(state::Shopt::login_shell)
                              ? "cannot suspend a login shell"
                              : nullptr;
  if (objection != nullptr) {
    context.complain({objection});
    return 1;
  }
  context.evaluator.detach_all("suspend");
  context.io.give_back_read_ahead();
  kill(0, SIGSTOP);
  return 0;
}

}  // namespace spry::builtins
