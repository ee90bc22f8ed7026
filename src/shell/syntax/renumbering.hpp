#pragma once

#include "shell/syntax/tree.hpp"

namespace spry::syntax {

/// bash numbers a substitution's commands from the line of the command that holds it, and by its
/// own layout of them.
void give_line_to_substitutions(const Simple& command);

}  // namespace spry::syntax
