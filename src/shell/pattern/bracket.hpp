#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "base/arena.hpp"
#include "shell/pattern/glob_options.hpp"

namespace spry::pattern {

/// Removes a pattern's next character from `text`, with any backslash that quotes it.
char32_t take_character(std::string_view& text, bool utf8);

/// A shell pattern's bracket expression.
class Bracket {
 public:
  /// `text` follows a `[`, and loses all up to the closing `]`. Null if there is none.
  static const Bracket* compile(Arena& arena, std::string_view& text, GlobOptions options);

  /// Whether `text` holds a `]` that is not quoted.
  static bool has_closer(std::string_view text);

  /// Exact for ASCII, and for any byte if `decides_by_bytes`.
  bool has_byte(char byte) const {
    const auto code = static_cast<unsigned char>(byte);
    return (bits_[code / 64] >> (code % 64) & 1U) != 0;
  }

  /// Whether `has_byte` gives a character's answer for each of its bytes.
  bool decides_by_bytes() const { return wide_members_.empty(); }

  /// For a character beyond ASCII in UTF-8 text.
  bool has_wide(char32_t code) const;

 private:
  struct Member;

  void add(const Member& member);
  void add_range(char32_t low, char32_t high);

  std::array<std::uint64_t, 4> bits_{};
  std::string_view wide_members_;  // The members' text, if any could be a multi-byte character.
  GlobOptions options_;
  bool negated_ = false;
};

}  // namespace spry::pattern
