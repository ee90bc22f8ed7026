#include <strings.h>

#include "base/quoting.hpp"
#include "shell/builtins/all.hpp"
#include "shell/builtins/bash_features.hpp"
#include "shell/builtins/help.hpp"
#include "shell/builtins/support.hpp"
#include "shell/state/signal_names.hpp"

namespace spry::builtins {
namespace {

namespace signals = state::signals;
using state::Traps;

using state::CommandTraps;

/// bash's traps on commands are numbered after the signals.
constexpr int first_event = signals::highest + 1;

CommandTraps::Event event_of(int condition) {
  return static_cast<CommandTraps::Event>(condition - first_event);
}

std::optional<int> find_condition(const state::State& state, std::string_view text) {
  if (strcasecmp(text.data(), "EXIT") == 0) return Traps::on_exit;
  for (const CommandTraps::Event event : CommandTraps::events) {
    if (state.rules->has_command_traps &&
        strcasecmp(text.data(), CommandTraps::names[event].data()) == 0)
      return first_event + event;
  }
  return state.rules->has_command_traps ? signals::parse_as_bash(text) : signals::parse(text);
}

std::optional<int> parse_condition(Context& context, std::string_view text) {
  const std::optional<int> condition = find_condition(context.state, text);
  if (condition) return condition;
  if (context.state.rules->bash_messages) {
    context.complain({text, ": invalid signal specification"});
  } else {
    context.complain({text, ": bad trap", bash_note("trap", text)});
  }
  return std::nullopt;
}

std::string condition_name(const state::State& state, int condition) {
  if (condition == Traps::on_exit) return "EXIT";
  if (condition >= first_event) return std::string(CommandTraps::names[event_of(condition)]);
  const std::string name =
      state.rules->bash_messages ? signals::bash_name_of(condition) : signals::name_of(condition);
  return state.rules->traps_are_listed_with_sig && !is_digit(name[0]) ? "SIG" + name : name;
}

/// A nested shell that has no process yet came with whatever is ignored now.
bool was_ignored(const state::State& state, int signal) {
  return signals::was_ignored_on_entry(signal) ||
         (state.shares_process_with_parent_shell() && signal != SIGCHLD &&
          signals::is_ignored(signal));
}

void show(Context& context, int condition, bool even_default) {
  const state::State& state = context.state;
  const bool is_event = condition >= first_event;
  const std::string* action =
      is_event ? state.command_traps.action(event_of(condition)) : state.traps.listed(condition);
  const bool came_ignored =
      condition != Traps::on_exit && !is_event && was_ignored(state, condition);
  if (action == nullptr && !came_ignored &&
      (!even_default || state.rules->traps_are_listed_with_sig))
    return;
  std::string quoted = came_ignored ? "''" : "-";
  if (action != nullptr)
    quoted = state.rules->bash_messages ? quoted_as(Quoting::single_quotes, *action, false)
                                        : shell_quoted(*action);
  print(context, {"trap -- ", quoted, " ", condition_name(state, condition), "\n"});
}

void show_all(Context& context, bool even_default) {
  for (int condition = 0; condition <= signals::highest; ++condition) {
    const bool has_name = condition == Traps::on_exit || !is_digit(signals::name_of(condition)[0]);
    const bool can_be_set = has_name && condition != SIGKILL && condition != SIGSTOP;
    if (can_be_set || context.state.traps.listed(condition) != nullptr) {
      show(context, condition, even_default);
    }
  }
  if (!context.state.rules->has_command_traps) return;
  for (const CommandTraps::Event event : CommandTraps::events)
    show(context, first_event + event, even_default);
}

void set_trap(Context& context, int condition, std::optional<std::string_view> action) {
  if (condition >= first_event) return context.state.command_traps.set(event_of(condition), action);
  if (condition != Traps::on_exit && !action && context.state.is_undoable() &&
      !signals::is_ignored(condition)) {
    return context.state.traps.disinherit();  // A subshell has the default already.
  }
  // A subshell's EXIT trap must run even if the shell is killed.
  if (condition != Traps::on_exit || (action && !action->empty())) context.evaluator.detach("trap");
  context.state.traps.set(condition, action);
  if (condition == Traps::on_exit && context.state.rules->exit_trap_runs_in_place &&
      !context.state.is_undoable()) {
    signals::catch_fatal(action && !action->empty());
  }
}

bool is_unsigned_integer(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

}  // namespace

Result run_trap(Context& context, Arguments arguments) {
  const bool is_extended = context.state.rules->has_command_traps;
  OptionReader options(context, arguments, is_extended ? "lp" : "p");
  const char option = options.last();
  if (options.failed()) return special_error();
  constexpr std::string_view list_signals[] = {"kill", "-l"};
  if (option == 'l') return find("kill")->in(context.state)(context, Arguments(list_signals));
  const bool prints = option != 0;
  Arguments conditions = options.operands();
  if (is_extended && !prints && conditions.size() == 1 &&
      !find_condition(context.state, conditions[0])) {
    return {show_usage_line(context), state::Flow::error};
  }
  if (conditions.empty()) show_all(context, prints);

  std::optional<std::string_view> action;
  if (!prints && conditions.size() > 1 && !is_unsigned_integer(conditions[0])) {
    if (conditions[0] != "-") action = conditions[0];
    conditions = conditions.subspan(1);
  }
  int status = 0;
  for (const std::string_view text : conditions) {
    const auto condition = parse_condition(context, text);
    if (!condition) {
      status = 1;
    } else if (prints) {
      show(context, *condition, true);
    } else {
      set_trap(context, *condition, action);
    }
  }
  return status;
}

}  // namespace spry::builtins
