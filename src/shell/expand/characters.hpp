#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "shell/state/value.hpp"

namespace spry::expand {

/// Counts and finds the characters of UTF-8 text. For a variable's value it keeps the count and
/// the last place found, so that a walk in either direction takes constant time a step.
/// In each function `owner` is the value whose whole text it is, or null.
class Characters {
 public:
  std::size_t count(std::string_view text, const state::Value* owner);

  /// At most `most` characters from the one at `first`. Empty, and with a null `data`, if the text
  /// has fewer than `first`.
  std::string_view slice(std::string_view text, const state::Value* owner, std::size_t first,
                         std::size_t most);

 private:
  struct Cursor {
    std::string_view text;
    std::size_t count = 0;
    std::size_t index = 0;
    std::size_t offset = 0;
  };

  Cursor& cursor_in(const state::Value& value);

  std::array<Cursor, 4> cursors_{};
  std::size_t next_to_replace_ = 0;
};

}  // namespace spry::expand
