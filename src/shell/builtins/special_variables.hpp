#pragma once

#include <string_view>

#include "shell/builtins/builtin.hpp"

namespace spry::builtins {

/// Gives a new shell of bash's dialect its own variables, most of which get their values only when
/// they are read. `own_name` is its argv[0].
void start_bash_variables(Context& context, std::string_view own_name);

/// Whether each reading may give another value, or has an effect.
bool is_volatile(const state::Variable& variable);

/// Whether it is an array that lists show as empty, since nothing has asked for its elements yet.
bool is_unread(const state::Variable& variable);

/// Whether `unset` refuses it.
bool is_permanent(const state::Variable& variable);

}  // namespace spry::builtins
