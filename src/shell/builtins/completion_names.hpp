#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "shell/builtins/completion_options.hpp"

namespace spry::builtins {

/// Appends the names of one kind that start with `prefix`, in bash's order.
void add_completions(Context& context, Action action, std::string_view prefix,
                     std::vector<std::string>& names);

}  // namespace spry::builtins
