#pragma once

#include <optional>

#include "shell/exec/shell.hpp"

namespace spry::exec {

/// `[--profile FILE] --with COMMAND...`: replaces this process with the command, in an environment
/// that sends every sh and bash below it to Spry. Gives a status if that fails, and nothing if
/// `words` are anything else.
std::optional<int> run_with(Shell& shell, Arguments words);

/// A copy in which LD_PRELOAD does not name the library that `--with` added.
char* const* without_own_library(char* const* environment, Arena& arena);

}  // namespace spry::exec
