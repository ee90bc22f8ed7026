#pragma once

#include "base/function_ref.hpp"
#include "shell/builtins/builtin.hpp"

/// What the dialects' `wait`s share.
namespace spry::builtins {

/// Takes the children's news until `is_waiting` gives false. Returns 0, or the signal that cut
/// that short.
int await_children(Context& context, FunctionRef<bool()> is_waiting);

}  // namespace spry::builtins
