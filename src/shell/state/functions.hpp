#pragma once

#include <string_view>
#include <vector>

#include "shell/state/state.hpp"

/// Functions with bash's attributes. An exported one is also kept as the text of a variable that
/// has no valid name, BASH_FUNC_name%%, which is how programs get it.
namespace spry::state {

/// An empty Function removes it. False, changing nothing, if it is read-only.
bool define_function(State& state, Command& command, Function function);

void change_function_attributes(State& state, Command& command, Command::Attributes added,
                                Command::Attributes removed);

/// Defines the functions in the environment, and gives the names of those that are not one whole
/// definition. Nothing in them is run.
std::vector<std::string_view> import_functions(State& state);

}  // namespace spry::state
