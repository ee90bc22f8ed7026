#pragma once

#include "shell/syntax/word.hpp"

namespace spry::syntax {

constexpr int no_byte = 0;

/// The modifier of `-`, `=`, `?` or `+`; `invalid` for any other sign.
constexpr Modifier test_modifier(int sign, bool has_colon) {
  using enum Modifier;
  switch (sign) {
    case '-': return has_colon ? use_default_if_empty : use_default;
    case '=': return has_colon ? assign_default_if_empty : assign_default;
    case '?': return has_colon ? fail_if_empty : fail;
    case '+': return has_colon ? use_alternative_unless_empty : use_alternative;
    default: return invalid;
  }
}

}  // namespace spry::syntax
