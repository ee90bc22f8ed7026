#include "shell/builtins/kill.hpp"

#include <cerrno>
#include <climits>

#include "shell/builtins/all.hpp"
#include "shell/builtins/job_id.hpp"
#include "shell/builtins/support.hpp"
#include "shell/state/signal_names.hpp"
#include "sys/error.hpp"

namespace spry::builtins {
namespace {

namespace signals = state::signals;

int show_usage(Context& context) {
  return fail(context, {"Usage: kill [-s signal | -signal] pid|%job... or kill -l [status]"});
}

int list_signals(Context& context, Arguments operands) {
  for (int signal = 0; operands.empty() && signal <= signals::highest; ++signal) {
    print(context, {signals::name_of(signal), "\n"});
  }
  for (const std::string_view operand : operands) {
    const auto number = parse_count(context, operand);
    if (!number) return state::status_error;
    const int signal =
        *number - (*number > state::status_signal_base ? state::status_signal_base : 0);
    if (signal == 0 || signal > signals::highest) {
      return fail(context, {"invalid signal number or exit status: ", operand});
    }
    print(context, {signals::name_of(signal), "\n"});
  }
  return 0;
}

int send_to(Context& context, std::string_view target, int signal) {
  int error = 0;
  if (target.starts_with('%')) {
    state::Job* job = find_job(context, target);
    if (job == nullptr) return state::status_error;
    error = signal_job(context, *job, signal);
  } else {
    const auto pid = parse_count(context, target, -INT_MAX);
    if (!pid) return state::status_error;
    error = signal_process(context, *pid, signal);
  }
  if (error != 0) context.complain({target, ": ", sys::error_text(error)});
  return error != 0 ? 1 : 0;
}

Arguments without_double_dash(Arguments words) {
  return words.subspan(!words.empty() && words[0] == "--" ? 1 : 0);
}

}  // namespace

void prepare_to_signal(Context& context, int signal) {
  if (signal == 0) {
    context.state.jobs.reap();
  } else {
    context.evaluator.detach_all("kill");
    if (context.state.controls_jobs) context.state.jobs.note_stops();
  }
  context.io.give_back_read_ahead();
}

int signal_job(Context& context, state::Job& job, int signal) {
  const int error = context.state.jobs.send(job, signal);
  // A stopped job would not act on these until somebody continued it.
  if (job.phase == state::Phase::stopped && (signal == SIGTERM || signal == SIGHUP)) {
    context.state.jobs.send(job, SIGCONT);
  }
  return error;
}

int signal_process(Context& context, pid_t target, int signal) {
  if (kill(target, signal) != 0) return errno;
  context.state.jobs.note_signal(target, signal);
  return 0;
}

Result run_kill(Context& context, Arguments arguments) {
  Arguments rest = arguments.subspan(1);
  if (rest.empty()) return show_usage(context);
  if (rest[0] == "-l") return list_signals(context, without_double_dash(rest.subspan(1)));
  std::optional<int> signal = SIGTERM;
  if (rest[0].size() > 1 && rest[0][0] == '-' && rest[0] != "--") {
    const bool name_follows = rest[0] == "-s" && rest.size() > 1;
    const std::string_view name = name_follows ? rest[1] : rest[0].substr(1);
    signal = signals::parse(name);
    if (!signal && !name_follows && name[0] == 's') signal = signals::parse(name.substr(1));
    if (!signal) return fail(context, {"invalid signal number or name: ", name});
    rest = rest.subspan(name_follows ? 2 : 1);
  }
  rest = without_double_dash(rest);
  if (rest.empty()) return show_usage(context);
  prepare_to_signal(context, *signal);
  int status = 0;
  for (const std::string_view target : rest) {
    status = std::max(status, send_to(context, target, *signal));
  }
  return status;
}

}  // namespace spry::builtins
