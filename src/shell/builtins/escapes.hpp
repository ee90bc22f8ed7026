#pragma once

#include <cstdint>
#include <string_view>

#include "base/buffer.hpp"

namespace spry::builtins {

/// Appends what the backslash at the start of `text` stands for in a format, and removes it.
void append_escape(Buffer& out, std::string_view& text);

/// Appends `text` as `echo` and `%b` read it. False if `\c` cut it short.
bool append_unescaped(Buffer& out, std::string_view text);

/// bash reads escapes a little differently in each place.
enum class EscapePlace : std::uint8_t { format, argument, echo };

enum class Escape : std::uint8_t {
  done,
  ends_output,   // \c
  lacks_digits,  // \x, \u or \U. Its letter is left in the text.
};

/// As `append_escape`, for bash.
Escape append_bash_escape(Buffer& out, std::string_view& text, EscapePlace place, bool utf8);

/// Moves what comes before the first backslash from `text` to `out`.
void copy_plain_text(Buffer& out, std::string_view& text);

}  // namespace spry::builtins
