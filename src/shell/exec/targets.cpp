#include "shell/exec/targets.hpp"

#include "shell/utilities/table.hpp"

namespace spry::exec {

using builtins::Builtin;

namespace {

/// Where the command starts in `command [-p] [--] name ...`; 0 for the built-in's other forms.
std::size_t skip_command_options(Arguments arguments, state::SearchPath& path) {
  std::size_t next = 1;
  bool is_standard = false;
  while (next < arguments.size() && arguments[next].size() > 1 && arguments[next][0] == '-') {
    const std::string_view option = arguments[next++];
    if (option == "--") break;
    if (option.find_first_not_of('p', 1) != std::string_view::npos) return 0;
    is_standard = true;
  }
  if (next == arguments.size()) return 0;
  if (is_standard) path = state::SearchPath::standard;
  return next;
}

/// Likewise for `builtin [--] name ...`.
std::size_t skip_builtin_prefix(const state::State& state, Arguments arguments) {
  const std::size_t next = arguments.size() > 1 && arguments[1] == "--" ? 2 : 1;
  const bool names_one =
      next < arguments.size() && builtins::find_enabled(state, arguments[next]) != nullptr;
  return names_one ? next : 0;
}

}  // namespace

state::Command& command_named(state::State& state, std::string_view name) {
  state::Command& command = state.commands.named(name);
  if (!command.is_classified) [[unlikely]] {
    command.builtin = builtins::find(name);
    command.utility = utilities::find_utility(name);
    command.is_classified = true;
  }
  return command;
}

Target find_target(state::State& state, state::Command* first, Arguments& arguments) {
  Target target;
  for (bool is_direct = true;; is_direct = false) {
    if (is_direct && first != nullptr) {
      target.command = first;
    } else if (!has_slash(arguments[0])) {
      target.command = &command_named(state, arguments[0]);
    } else {
      // bash lets a function's name hold a slash.
      state::Command* known = is_direct ? state.commands.find(arguments[0]) : nullptr;
      if (known == nullptr || known->function().body == nullptr) return {.path = target.path};
      target.command = known;
    }
    target.is_function = is_direct && target.command->function().body != nullptr;
    target.builtin = target.is_function ? nullptr : builtin_of(state, *target.command);
    if (target.builtin == nullptr) return target;
    target.is_special = is_direct && target.builtin->is_special(state);
    std::size_t skipped = 0;
    if (target.builtin->has(Builtin::is_command))
      skipped = skip_command_options(arguments, target.path);
    if (target.builtin->has(Builtin::is_builtin)) skipped = skip_builtin_prefix(state, arguments);
    if (skipped == 0) return target;
    arguments = arguments.subspan(skipped);
  }
}

}  // namespace spry::exec
