#include "shell/utilities/text/lines.hpp"

#include <cstdint>

#include "base/text.hpp"

namespace spry::utilities {

std::size_t count_newlines(std::string_view text) {
  return count_places(0, text.size(),
                      [bytes = text.data()](std::size_t at) { return bytes[at] == '\n'; });
}

void append_count(Buffer& output, std::size_t count, std::size_t width) {
  const Decimal digits(static_cast<std::int64_t>(count));
  for (std::size_t size = digits.view().size(); size < width; ++size) output.push_back(' ');
  for (const char digit : digits.view()) output.push_back(digit);
}

std::optional<std::size_t> take_count(std::string_view& text) {
  constexpr std::size_t most_digits = 9;
  std::size_t digits = 0;
  std::size_t count = 0;
  for (; digits < text.size() && is_digit(text[digits]); ++digits)
    count = count * 10 + static_cast<std::size_t>(text[digits] - '0');
  text.remove_prefix(digits);
  if (digits == 0 || digits > most_digits) return std::nullopt;
  return count;
}

std::optional<std::size_t> parse_count(std::string_view text) {
  const std::optional<std::size_t> count = take_count(text);
  return text.empty() ? count : std::nullopt;
}

}  // namespace spry::utilities
