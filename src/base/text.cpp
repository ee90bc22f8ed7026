#include "base/text.hpp"

namespace spry {

Decimal::Decimal(std::int64_t value) {
  auto magnitude = static_cast<std::uint64_t>(value);
  if (value < 0) magnitude = 0 - magnitude;
  std::size_t start = longest;
  digits_[longest] = '\0';
  do {
    digits_[--start] = static_cast<char>('0' + magnitude % 10);
    magnitude /= 10;
  } while (magnitude != 0);
  if (value < 0) digits_[--start] = '-';
  start_ = start;
}

std::optional<std::int64_t> parse_decimal(std::string_view text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  if (text.empty()) return std::nullopt;
  std::int64_t value = 0;
  for (const char c : text) {
    if (!is_digit(c) || __builtin_mul_overflow(value, 10, &value) ||
        __builtin_add_overflow(value, negative ? '0' - c : c - '0', &value)) {
      return std::nullopt;
    }
  }
  return value;
}

std::string concatenate(std::initializer_list<std::string_view> pieces) {
  std::string whole;
  for (const std::string_view piece : pieces) whole += piece;
  return whole;
}

std::string shell_quoted(std::string_view text) {
  // As dash writes it: each run of apostrophes goes in double quotes.
  char quote = '\'';
  std::string quoted(1, quote);
  for (const char c : text) {
    if (const char needed = c == '\'' ? '"' : '\''; needed != quote) {
      quoted += {quote, needed};
      quote = needed;
    }
    quoted += c;
  }
  return quoted + quote;
}

}  // namespace spry
