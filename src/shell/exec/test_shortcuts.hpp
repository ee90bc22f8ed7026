#pragma once

#include "shell/exec/parts.hpp"

namespace spry::exec {

// Shortcuts for the forms of `test` that loops are made of. They work on the variables' own text
// and integers, and leave anything unusual to the built-in.

/// Whether the command has such a form, which is then kept in `arena`.
bool prepare_test(const syntax::Simple& node, Arena& arena);

/// False, with no effect, if the built-in must run.
bool try_test(const syntax::Simple& node, expand::Expander& expander, int& status);

}  // namespace spry::exec
