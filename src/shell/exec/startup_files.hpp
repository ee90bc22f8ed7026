#pragma once

#include "shell/builtins/invocation.hpp"
#include "shell/exec/shell.hpp"

namespace spry::exec {

/// Runs the profiles of a login shell, and the files that ENV, BASH_ENV or --rcfile name.
/// Gives Flow::exit if one of them has ended the shell.
Flow read_startup_files(Shell& shell, const builtins::Invocation& invocation);

}  // namespace spry::exec
