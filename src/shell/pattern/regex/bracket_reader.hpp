#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "shell/pattern/regex/character_set.hpp"
#include "shell/pattern/regex/regex.hpp"

namespace spry::regex {

/// The length of the bracket expression that `text` starts with; 0 if it has no end.
std::size_t bracket_length(std::string_view text);

/// The members of `list`, which stood between brackets; without Options::utf8, `ascii` holds them
/// all. Adds to `traits`. Empty if the list is refused.
std::optional<CharacterSet> read_bracket(std::string_view list, Options options, Traits& traits);

}  // namespace spry::regex
