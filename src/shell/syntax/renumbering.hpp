#pragma once

#include "shell/syntax/tree.hpp"

namespace spry::syntax {

/// bash numbers a substitution's commands from the line of the command that holds it. This does so
/// for those that have no lines of their own: a pipeline, or several joined by `&&` or `||`.
void give_line_to_substitutions(const Simple& command);

}  // namespace spry::syntax
