#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "shell/arith/program.hpp"

namespace spry::arith {

void skip_spaces(std::string_view& text);

/// Takes a decimal, octal or hexadecimal constant from `text`. One that is too large gives the
/// nearest integer.
std::int64_t take_c_constant(std::string_view& text, bool negative);

/// The length of the constant that `text` starts with, in the extended grammar, valid or not.
std::size_t extended_constant_length(std::string_view text);

/// Reads one of C's constants, or base#digits. One that is too large wraps.
Error read_extended_constant(std::string_view token, std::int64_t& value);

/// Reads a variable's text as C reads a constant, allowing a sign and surrounding blanks.
/// Empty text is zero.
bool parse_value(std::string_view text, std::int64_t& value);

/// `text` starts with `[`. The length up to and with the `]` that closes it; 0 if none does.
std::size_t subscript_length(std::string_view text);

/// Whether a subscript given as text has quotes or expansions.
bool needs_expansion(std::string_view subscript);

struct Binary {
  static constexpr int or_precedence = 1;
  static constexpr int and_precedence = 2;

  bool is_logical() const { return precedence <= and_precedence; }
  bool can_assign() const {
    return (precedence >= 8 && precedence <= 10) || (precedence >= 3 && precedence <= 5);
  }

  Operation operation;
  int precedence;
  std::size_t length;
};

/// The operator that `text` starts with, if any.
std::optional<Binary> binary_at(std::string_view text, Grammar grammar);

}  // namespace spry::arith
