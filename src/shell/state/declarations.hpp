#pragma once

#include <string>

#include "base/buffer.hpp"
#include "shell/state/variables.hpp"

/// Variables as bash writes them, so that it can read them back. None of these follows a nameref.
namespace spry::state {

/// "ar" for `declare -ar`; empty if it has none.
std::string attribute_letters(const Variable& variable);

/// `([0]="a" [1]="b")`, for an array that has a value.
void append_array_value(Buffer& out, Variables& variables, Variable& variable);

/// `0 "a" 1 "b"`, for ${a[@]@K}.
void append_array_pairs(Buffer& out, Variables& variables, Variable& variable);

/// `name`, `name="value"` or `name=(...)`: the end of a line of `declare -p`.
void append_binding(Buffer& out, Variables& variables, Variable& variable);

/// The line of `declare -p`, without its newline.
void append_declaration(Buffer& out, Variables& variables, Variable& variable);

}  // namespace spry::state
