#pragma once

#include <optional>
#include <string_view>

#include "shell/utilities/running/find_expression.hpp"

namespace spry::utilities::finding {

/// The letter by which -type and %y know the S_IFMT bits of a mode.
char type_letter(mode_t type);

/// A test that takes one argument. Empty unless we know it, and are sure of what `value` means.
std::optional<Node> parse_test(Host& host, Search& search, std::string_view word,
                               std::string_view value);

/// For the tests from `permissions` to `modified`.
bool passes(const Node& test, const struct stat& status);

}  // namespace spry::utilities::finding
