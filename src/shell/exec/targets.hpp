#pragma once

#include <string_view>

#include "shell/builtins/builtin.hpp"
#include "shell/exec/parts.hpp"
#include "shell/state/search.hpp"

namespace spry::exec {

/// What a simple command's name turned out to be.
struct Target {
  bool is_program() const { return builtin == nullptr && !is_function; }

  const builtins::Builtin* builtin = nullptr;
  state::Command* command = nullptr;  // Null for a name with a slash.
  state::SearchPath path = state::SearchPath::variable;
  bool is_special = false;
  bool is_function = false;
};

inline bool has_slash(std::string_view name) { return name.find('/') != std::string_view::npos; }

/// The entry for `name`, with its built-in and its utility filled in.
state::Command& command_named(state::State& state, std::string_view name);

/// Null unless the dialect has one of that name, and it is enabled.
inline const builtins::Builtin* builtin_of(const state::State& state,
                                           const state::Command& command) {
  const auto* builtin = static_cast<const builtins::Builtin*>(command.builtin);
  return builtin != nullptr && builtin->is_enabled(state) ? builtin : nullptr;
}

/// Whether the shell itself runs it, as a function or a built-in.
inline bool is_shell_code(const state::State& state, const state::Command& command) {
  return command.function().body != nullptr || builtin_of(state, command) != nullptr;
}

/// Takes any `command` and `builtin` prefixes off `arguments`. `first` is the entry for the first
/// of them, if that is known.
Target find_target(state::State& state, state::Command* first, Arguments& arguments);

}  // namespace spry::exec
