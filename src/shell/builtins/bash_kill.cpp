// bash's `kill`.

#include <climits>

#include "shell/builtins/all.hpp"
#include "shell/builtins/help.hpp"
#include "shell/builtins/job_id.hpp"
#include "shell/builtins/kill.hpp"
#include "shell/builtins/support.hpp"
#include "shell/state/signal_names.hpp"
#include "sys/error.hpp"

namespace spry::builtins {
namespace {

namespace signals = state::signals;

/// Empty for a signal that has none.
std::string listed_name_of(int signal) {
  if (signal == 0) return "EXIT";
  std::string name = signals::bash_name_of(signal);
  return is_digit(name[0]) ? "" : name;
}

int refuse_signal(Context& context, std::string_view text) {
  context.complain({text, ": invalid signal specification"});
  return 1;
}

void list_all_signals(Context& context) {
  constexpr int columns = 5;
  int shown = 0;
  for (int signal = 1; signal <= signals::highest; ++signal) {
    const std::string name = listed_name_of(signal);
    if (name.empty()) continue;
    if (context.state.rules->traps_are_listed_with_sig) {
      print(context, {signal < 10 ? " " : "", Decimal(signal), ") SIG", name,
                      ++shown % columns == 0 ? "\n" : "\t"});
    } else {
      print(context, {shown++ > 0 ? " " : "", name});
    }
  }
  print(context, {"\n"});
}

/// Names for numbers and statuses, and numbers for names.
int translate_signals(Context& context, Arguments operands) {
  if (operands.empty()) list_all_signals(context);
  int status = 0;
  for (const std::string_view operand : operands) {
    if (const auto number = parse_padded(operand)) {
      const std::int64_t signal =
          *number - (*number > state::status_signal_base ? state::status_signal_base : 0);
      if (signal < 0 || signal > signals::highest) {
        status = refuse_signal(context, operand);
      } else if (const std::string name = listed_name_of(static_cast<int>(signal)); !name.empty()) {
        print(context, {name, "\n"});
      }
    } else if (const auto signal = signals::parse_as_bash(operand)) {
      print(context, {Decimal(*signal), "\n"});
    } else {
      status = refuse_signal(context, operand);
    }
  }
  return status;
}

/// False after a report.
bool signal_target(Context& context, std::string_view target, int signal) {
  std::int64_t pid = 0;
  int error = 0;
  if (const auto number = parse_padded(target);
      number && *number >= INT_MIN && *number <= INT_MAX) {
    pid = *number;
    error = signal_process(context, static_cast<pid_t>(pid), signal);
  } else if (target.starts_with('%')) {
    state::Job* job = find_job(context, target);
    if (job == nullptr) return false;
    pid = job->leader();
    error = job->phase == state::Phase::ended ? 0 : signal_job(context, *job, signal);
  } else {
    context.complain({target.empty() ? "`'" : target,
                      target.empty() ? ": not a pid or valid job spec"
                                     : ": arguments must be process or job IDs"});
    return false;
  }
  if (error != 0) context.complain({"(", Decimal(pid), ") - ", sys::error_text(error)});
  return error == 0;
}

}  // namespace

Result run_bash_kill(Context& context, Arguments arguments) {
  context.state.status_before_command = 0;  // If it ends the shell, it has succeeded by then.
  if (asks_for_help(arguments)) return show_help(context);
  Arguments rest = arguments.subspan(1);
  std::optional<std::string_view> name;
  bool lists = false;
  while (!rest.empty() && rest[0].starts_with('-')) {
    const std::string_view word = rest[0];
    const bool is_joined = word.size() > 2 && ((word[1] == 's' && is_letter(word[2])) ||
                                               (word[1] == 'n' && is_digit(word[2])));
    if (word == "-l" || word == "-L") {
      lists = true;
    } else if (word == "-s" || word == "-n") {
      rest = rest.subspan(1);
      if (rest.empty()) context.complain({word, ": option requires an argument"});
      if (rest.empty()) return 1;
      name = rest[0];
    } else if (word == "--" || name) {
      rest = rest.subspan(word == "--" ? 1 : 0);
      break;
    } else {
      name = word.substr(is_joined ? 2 : 1);
    }
    rest = rest.subspan(1);
  }
  if (lists) return translate_signals(context, rest);
  const std::optional<int> signal = name ? signals::parse_as_bash(*name) : SIGTERM;
  if (!signal) return refuse_signal(context, *name);
  if (rest.empty()) return show_usage_line(context);
  prepare_to_signal(context, *signal);
  bool any_succeeded = false;
  for (const std::string_view target : rest)
    any_succeeded |= signal_target(context, target, *signal);
  return any_succeeded ? 0 : 1;
}

}  // namespace spry::builtins
