#pragma once

#include <optional>
#include <string_view>

namespace spry::pattern {

/// The character that POSIX's portable set calls `name`, as in `[[.hyphen.]]`.
std::optional<char> character_named(std::string_view name);

}  // namespace spry::pattern
