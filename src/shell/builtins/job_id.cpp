#include "shell/builtins/job_id.hpp"

#include <climits>

namespace spry::builtins {
namespace {

state::Job* refuse(Context& context, io::Pieces pieces) {
  context.complain(pieces);
  return nullptr;
}

state::Job* refuse_missing(Context& context, std::string_view id) {
  if (!context.state.rules->bash_messages) return refuse(context, {"No such job: ", id});
  return refuse(context, {id.data() == current_job[0].data() ? "current" : id, ": no such job"});
}

state::Job* find_by_text(Context& context, std::string_view id, std::string_view name) {
  const bool anywhere = name[0] == '?';
  const std::string_view wanted = name.substr(anywhere ? 1 : 0);
  state::Job* found = nullptr;
  for (state::Job* job : context.state.jobs.by_currency()) {
    const std::size_t position = job->text().find(wanted);
    if (anywhere ? position == std::string::npos : position != 0) continue;
    if (found != nullptr && context.state.rules->bash_messages)
      return refuse(context, {wanted, ": ambiguous job spec"});
    if (found != nullptr) return refuse(context, {id, ": ambiguous"});
    found = job;
  }
  return found != nullptr ? found : refuse_missing(context, id);
}

}  // namespace

state::Job* find_job(Context& context, std::string_view id) {
  const state::Jobs& jobs = context.state.jobs;
  const bool is_lenient = context.state.rules->has_bash_jobs;
  if (!id.starts_with('%') && (!is_lenient || id.empty())) return refuse_missing(context, id);
  const std::string_view name = id.substr(id.starts_with('%') ? 1 : 0);
  if (name.empty() || name == "%" || name == "+" || name == "-") {
    const std::size_t rank = name == "-" ? 1 : 0;
    const auto ranked = jobs.by_currency();
    if (rank < ranked.size()) return ranked[rank];
    if (is_lenient) return ranked.empty() ? refuse_missing(context, id) : ranked[0];
    return refuse(context, {rank == 0 ? "No current job" : "No previous job"});
  }
  const auto number = parse_decimal(name);
  if (!number) return find_by_text(context, id, name);
  state::Job* job = jobs.by_number(*number);
  return job != nullptr ? job : refuse_missing(context, id);
}

state::Job* find_job_or_pid(Context& context, std::string_view id) {
  const auto pid = parse_decimal(id);
  if (!pid) return find_job(context, id);
  state::Job* job =
      *pid > 0 && *pid <= INT_MAX ? context.state.jobs.by_pid(static_cast<pid_t>(*pid)) : nullptr;
  return job != nullptr && job->number != 0 ? job : refuse_missing(context, id);
}

}  // namespace spry::builtins
