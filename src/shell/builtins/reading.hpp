#pragma once

#include <optional>

#include "shell/builtins/builtin.hpp"

/// What bash's `read` and `mapfile` share.
namespace spry::builtins {

/// The operand of -u. Empty, after a report, unless it is an open descriptor.
std::optional<int> parse_open_descriptor(Context& context, std::string_view text);

/// The indexed array that `name` leads to, made if need be. Null after a report.
state::Variable* prepare_array(Context& context, std::string_view name, bool clears);

/// False after a report.
bool store_in_array(Context& context, state::Variable& array, std::int64_t index,
                    std::string_view text);

}  // namespace spry::builtins
