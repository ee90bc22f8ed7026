#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "shell/utilities/awk/dialect.hpp"

namespace spry::utilities::awk {

/// If `rest`, which follows a backslash, starts with a code such as `n` or `033`, takes that.
std::optional<char> take_coded_byte(std::string_view& rest);

/// The value of a string constant, or of an assignment on the command line.
std::string unescape(std::string_view text, Dialect dialect);

}  // namespace spry::utilities::awk
