#pragma once

#include "shell/builtins/builtin.hpp"

namespace spry::builtins {

/// bash's `history` in a script, whose list holds only what that built-in has put there.
[[gnu::cold]] Result run_script_history(Context& context, Arguments arguments);

}  // namespace spry::builtins
