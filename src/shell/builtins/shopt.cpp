// bash's shopt.

#include <algorithm>

#include "shell/builtins/all.hpp"
#include "shell/builtins/invocation.hpp"
#include "shell/builtins/option_parser.hpp"
#include "shell/builtins/support.hpp"

namespace spry::builtins {
namespace {

using state::Shopt;

struct ShoptRequest {
  std::optional<bool> wanted;
  bool as_commands = false;
  bool is_quiet = false;
  bool of_set = false;
};

struct Switch {
  std::string_view name;
  bool is_on;
};

std::vector<Switch> switches(const state::State& state, bool of_set) {
  std::vector<Switch> all;
  if (of_set) {
    for (const state::OptionName& each : state::option_names(state.rules->dialect)) {
      all.push_back({each.name, state.options.has(each.option)});
    }
  } else {
    for (const std::string_view name : state::shopt_names()) {
      all.push_back({name, state.options.has(static_cast<Shopt>(all.size()))});
    }
  }
  return all;
}

void show_switch(Context& context, const ShoptRequest& request, const Switch& option) {
  if (request.is_quiet) return;
  if (!request.as_commands) {
    print_padded(context, option.name, 15);
    print(context, {option.is_on ? "\ton\n" : "\toff\n"});
  } else if (request.of_set) {
    print(context, {option.is_on ? "set -o " : "set +o ", option.name, "\n"});
  } else {
    print(context, {option.is_on ? "shopt -s " : "shopt -u ", option.name, "\n"});
  }
}

int refuse_switch(Context& context, const ShoptRequest& request, std::string_view name) {
  context.complain(
      {name, request.of_set ? ": invalid option name" : ": invalid shell option name"});
  return 1;
}

int query_switches(Context& context, const ShoptRequest& request, Arguments names) {
  const std::vector<Switch> all = switches(context.state, request.of_set);
  for (const Switch& option : all) {
    if (names.empty() && request.wanted.value_or(option.is_on) == option.is_on)
      show_switch(context, request, option);
  }
  int status = 0;
  for (const std::string_view name : names) {
    const auto option = std::ranges::find(all, name, &Switch::name);
    if (option == all.end()) {
      status = refuse_switch(context, request, name);
    } else {
      show_switch(context, request, *option);
      if (!option->is_on) status = 1;
    }
  }
  return status;
}

}  // namespace

bool set_shopt(state::State& state, std::string_view name, bool on) {
  const auto names = state::shopt_names();
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) return false;
  const auto option = static_cast<Shopt>(found - names.begin());
  if (option == Shopt::login_shell || option == Shopt::restricted_shell) return true;
  if (on && name.starts_with("compat")) {
    for (auto level = static_cast<int>(Shopt::compat31); level <= static_cast<int>(Shopt::compat44);
         ++level) {
      state.options.set(static_cast<Shopt>(level), false);
    }
  }
  if (option == Shopt::extdebug) {
    state.options.set(state::Option::errtrace, on);
    state.options.set(state::Option::functrace, on);
  }
  state.options.set(option, on);
  return true;
}

Result run_shopt(Context& context, Arguments arguments) {
  OptionReader options(context, arguments, "pqsuo");
  ShoptRequest request;
  while (const char letter = options.next()) {
    request.as_commands |= letter == 'p';
    request.is_quiet |= letter == 'q';
    request.of_set |= letter == 'o';
    if (letter != 's' && letter != 'u') continue;
    if (std::exchange(request.wanted, letter == 's') == (letter != 's')) {
      context.complain({"-s and -u cannot be given together"});
      return 1;
    }
  }
  if (options.failed()) return state::status_error;
  const Arguments names = options.operands();
  if (!request.wanted || names.empty()) return query_switches(context, request, names);
  int status = 0;
  for (const std::string_view name : names) {
    const state::OptionName* option = request.of_set ? find_option(context.state, name) : nullptr;
    if (option != nullptr) {
      set_option(context.state, option->option, *request.wanted);
      if (option->option == state::Option::monitor) apply_monitor_option(context);
    } else if (request.of_set || !set_shopt(context.state, name, *request.wanted)) {
      status = refuse_switch(context, request, name);
    }
  }
  return status;
}

}  // namespace spry::builtins
