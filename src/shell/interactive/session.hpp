#pragma once

#include "shell/exec/shell.hpp"

namespace spry::interactive {

/// Makes the shell survive the signals that an interactive one must. At a terminal it also turns
/// on editing and names a history file, which the start-up files may then change.
void prepare(exec::Shell& shell);

/// Prompts for commands and runs them, until the shell exits.
[[noreturn]] void run_session(exec::Shell& shell);

}  // namespace spry::interactive
