#include "shell/arith/tokens.hpp"

#include <limits>

#include "base/text.hpp"

namespace spry::arith {
namespace {

constexpr unsigned largest_base = 64;

/// Up to base 36 a letter's case does not count.
unsigned digit_value(char c, std::uint64_t base = 16) {
  if (is_digit(c)) return static_cast<unsigned>(c - '0');
  if (c == '@') return 62;
  if (c == '_') return 63;
  if (!is_letter(c)) return largest_base;
  return static_cast<unsigned>((c | 0x20) - 'a' + (c <= 'Z' && base > 36 ? 36 : 10));
}

}  // namespace

void skip_spaces(std::string_view& text) {
  while (!text.empty() && is_space(text[0])) text.remove_prefix(1);
}

std::int64_t take_c_constant(std::string_view& text, bool negative) {
  const std::uint64_t most = std::uint64_t{std::numeric_limits<std::int64_t>::max()} + negative;
  unsigned base = text.starts_with('0') ? 8 : 10;
  if (base == 8 && text.size() > 2 && (text[1] | 0x20) == 'x' && digit_value(text[2]) < 16) {
    base = 16;
    text.remove_prefix(2);
  }
  std::uint64_t value = 0;
  for (; !text.empty() && digit_value(text[0]) < base; text.remove_prefix(1)) {
    if (__builtin_mul_overflow(value, base, &value) ||
        __builtin_add_overflow(value, digit_value(text[0]), &value) || value > most) {
      value = most;
    }
  }
  return static_cast<std::int64_t>(negative ? 0 - value : value);
}

std::size_t extended_constant_length(std::string_view text) {
  std::size_t length = 0;
  while (length < text.size() && (digit_value(text[length]) < largest_base || text[length] == '#'))
    ++length;
  return length;
}

Error read_extended_constant(std::string_view token, std::int64_t& value) {
  std::uint64_t base = 10;
  bool has_base = token.starts_with('0');
  if (has_base) {
    base = token.size() > 1 && (token[1] | 0x20) == 'x' ? 16 : 8;
    token.remove_prefix(base == 16 ? 2 : 1);
  }
  std::uint64_t total = 0;
  for (; !token.empty(); token.remove_prefix(1)) {
    if (token[0] != '#') {
      const unsigned digit = digit_value(token[0], base);
      if (digit >= base) return Error::digit_beyond_base;
      total = total * base + digit;
      continue;
    }
    if (std::exchange(has_base, true)) return Error::invalid_number;
    base = std::exchange(total, 0);
    if (base < 2 || base > largest_base) return Error::invalid_base;
    if (token.size() == 1 || token[1] == '#') return Error::missing_digits;
  }
  value = static_cast<std::int64_t>(total);
  return Error::none;
}

bool parse_value(std::string_view text, std::int64_t& value) {
  skip_spaces(text);
  value = 0;
  if (text.empty()) return true;
  const bool negative = text[0] == '-';
  if (negative || text[0] == '+') text.remove_prefix(1);
  if (text.empty() || !is_digit(text[0])) return false;
  value = take_c_constant(text, negative);
  skip_spaces(text);
  return text.empty();
}

std::size_t subscript_length(std::string_view text) {
  std::size_t depth = 0;
  char quote = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '\\' && quote != '\'') {
      ++i;
    } else if (quote != 0) {
      if (c == quote) quote = 0;
    } else if (c == '\'' || c == '"' || c == '`') {
      quote = c;
    } else if (c == '[') {
      ++depth;
    } else if (c == ']' && --depth == 0) {
      return i + 1;
    }
  }
  return 0;
}

bool needs_expansion(std::string_view subscript) {
  bool found = subscript.starts_with('~');
  for (const char c : subscript)
    found |= c == '$' || c == '`' || c == '\\' || c == '"' || c == '\'';
  return found;
}

std::optional<Binary> binary_at(std::string_view text, Grammar grammar) {
  using enum Operation;
  if (text.empty()) return std::nullopt;
  const char second = text.size() > 1 ? text[1] : ' ';
  switch (text[0]) {
    case '*':
      if (second == '*' && grammar == Grammar::extended) return Binary{power, 11, 2};
      return Binary{multiply, 10, 1};
    case '/': return Binary{divide, 10, 1};
    case '%': return Binary{remainder, 10, 1};
    case '+': return Binary{add, 9, 1};
    case '-': return Binary{subtract, 9, 1};
    case '<':
      if (second == '<') return Binary{shift_left, 8, 2};
      return second == '=' ? Binary{less_or_equal, 7, 2} : Binary{less, 7, 1};
    case '>':
      if (second == '>') return Binary{shift_right, 8, 2};
      return second == '=' ? Binary{greater_or_equal, 7, 2} : Binary{greater, 7, 1};
    case '=':
    case '!':
      if (second != '=') return std::nullopt;
      return Binary{text[0] == '=' ? equal : not_equal, 6, 2};
    case '&':
      return second == '&' ? Binary{skip_if_zero_else_pop, Binary::and_precedence, 2}
                           : Binary{bit_and, 5, 1};
    case '^': return Binary{bit_xor, 4, 1};
    case '|':
      return second == '|' ? Binary{skip_if_nonzero_else_pop, Binary::or_precedence, 2}
                           : Binary{bit_or, 3, 1};
    default: return std::nullopt;
  }
}

}  // namespace spry::arith
