#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/buffer.hpp"

namespace spry {

/// The ways in which bash writes a text so that it can be read back as one word. Those marked *
/// turn to `$'...'` for a text that holds something unprintable.
enum class Quoting : std::uint8_t {
  backslashes,    // * printf's %q: a\ b
  reusable,       // * ${v@Q}: 'a b', 'a'
  declaration,    // * A value of declare -p: "a b", "a"
  key,            // * A subscript of declare -p: "a b", a
  listing,        // * A value of set: 'a b', a, and nothing for an empty text
  trace,          // A word of set -x: 'a b', a, ''. It is $'...' only if it has no metacharacter.
  single_quotes,  // alias and trap -p: 'a'\''b'
  double_quotes,
  dollar_quotes,
};

/// With `utf8`, characters beyond ASCII may be printable. `text` must not lie in `out`.
void append_quoted_as(Quoting style, Buffer& out, std::string_view text, bool utf8);

std::string quoted_as(Quoting style, std::string_view text, bool utf8);

}  // namespace spry
