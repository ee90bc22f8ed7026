#pragma once

#include "shell/expand/expander.hpp"

/// Parameter expansion in bash's forms, and in POSIX's on more than a scalar.
namespace spry::expand {

/// The result does not lie in the workspace.
bool extended_text(Expander& expander, const syntax::Part& part, std::string_view& result);
bool add_extended(Expander& expander, const syntax::Part& part, Builder& builder);

/// Has no effect. False unless the part is ${#name[@]}, of an array that is set.
bool peek_size(Expander& expander, const syntax::Part& part, std::int64_t& result);

}  // namespace spry::expand
