#include "shell/builtins/format_fields.hpp"

#include <algorithm>
#include <climits>
#include <cstdio>

#include "base/text.hpp"

namespace spry::builtins {
namespace {

constexpr std::size_t drain_size = std::size_t{64} * 1024;

/// `number` has no sign.
[[gnu::noinline]] std::string localized(std::string_view number, const NumberStyle& style,
                                        bool is_grouped) {
  std::string text(number);
  if (const std::size_t point = text.find('.'); point != std::string::npos)
    text.replace(point, 1, style.point);
  std::size_t end = std::min(number.find_first_not_of("0123456789"), number.size());
  for (std::string_view sizes = is_grouped ? style.grouping : ""; !sizes.empty();) {
    const auto size = static_cast<unsigned char>(sizes[0]);
    if (size >= end || size >= SCHAR_MAX) break;
    text.insert(end -= size, style.separator);
    if (sizes.size() > 1) sizes.remove_prefix(1);
  }
  return text;
}

}  // namespace

void FieldWriter::drain_if_large() {
  if (out_.size() < drain_size) return;
  const std::size_t before = total();
  cannot_write_ |= !host_.drain();
  drained_ = before - out_.size();
}

void FieldWriter::put_repeated(char c, std::size_t count) {
  while (count > 0 && !cannot_write_) {
    const std::size_t piece = std::min(count, drain_size);
    std::memset(out_.reserve(piece), c, piece);
    out_.commit(piece);
    count -= piece;
    drain_if_large();
  }
}

void FieldWriter::put_field(const Layout& layout, std::string_view prefix, std::size_t zeros,
                            std::string_view body) {
  const std::size_t size = prefix.size() + zeros + body.size();
  const std::size_t padding = std::max(static_cast<std::size_t>(layout.width), size) - size;
  if (!layout.to_left) put_repeated(' ', padding);
  out_.append(prefix);
  put_repeated('0', zeros);
  out_.append(body);
  if (layout.to_left) put_repeated(' ', padding);
}

void FieldWriter::put_text(const Layout& layout, std::string_view text) {
  if (layout.precision >= 0) text = text.substr(0, static_cast<std::size_t>(layout.precision));
  put_field(layout, "", 0, text);
}

void FieldWriter::put_signed(const Layout& layout, std::int64_t value) {
  const bool is_negative = value < 0;
  const auto bits = static_cast<std::uint64_t>(value);
  const char sign = is_negative ? '-' : layout.positive_sign;
  put_digits<10>(layout, {&sign, sign != 0 ? 1U : 0U}, is_negative ? 0 - bits : bits);
}

void FieldWriter::put_unsigned(const Layout& layout, char letter, std::uint64_t value) {
  if (letter == 'u') return put_digits<10>(layout, "", value);
  if (letter == 'o') return put_digits<8>(layout, "", value);
  const char prefix[] = {'0', letter};
  put_digits<16>(layout, {prefix, layout.is_alternative && value != 0 ? 2U : 0U}, value,
                 letter == 'X' ? "0123456789ABCDEF" : "0123456789abcdef");
}

template <unsigned base>
void FieldWriter::put_digits(const Layout& layout, std::string_view prefix, std::uint64_t value,
                             const char* alphabet) {
  char digits[24];
  char* first = std::end(digits);
  for (; value != 0; value /= base) *--first = alphabet[value % base];
  if (base == 8 && layout.is_alternative) *--first = '0';
  const std::string_view body(first, std::end(digits));
  int least = layout.precision < 0 ? 1 : layout.precision;
  if (layout.with_zeros && !layout.to_left && layout.precision < 0) {
    least = std::max(least, layout.width - static_cast<int>(prefix.size()));
  }
  const std::size_t zeros = std::max(static_cast<std::size_t>(least), body.size()) - body.size();
  if (base != 10 || !layout.is_grouped) return put_field(layout, prefix, zeros, body);
  const std::string grouped = localized(body, host_.number_style(), true);
  put_field(layout, prefix, zeros - std::min(zeros, grouped.size() - body.size()), grouped);
}

void FieldWriter::put_real(const Layout& layout, char letter, long double value, bool is_long) {
  constexpr std::size_t longest_otherwise = 5000;
  std::string directive = layout.is_alternative ? "%#" : "%";
  if (layout.positive_sign != 0) directive += layout.positive_sign;
  directive += concatenate({".*", is_long ? "L" : "", {&letter, 1}});
  Buffer text;
  const std::size_t room =
      static_cast<std::size_t>(std::max(layout.precision, 0)) + longest_otherwise;
  char* const start = text.reserve(room);
  const int size = is_long ? std::snprintf(start, room, directive.c_str(), layout.precision, value)
                           : std::snprintf(start, room, directive.c_str(), layout.precision,
                                           static_cast<double>(value));
  const std::string_view whole(start, static_cast<std::size_t>(std::max(size, 0)));

  std::size_t prefix = std::min(whole.find_first_not_of("+- "), whole.size());
  const bool is_finite = prefix < whole.size() && is_digit(whole[prefix]);
  if (is_finite && (letter == 'a' || letter == 'A')) prefix += 2;
  const std::string body = localized(whole.substr(prefix), host_.number_style(), layout.is_grouped);
  const std::size_t filled = prefix + body.size();
  const bool fills = is_finite && layout.with_zeros && !layout.to_left;
  const std::size_t width = fills ? static_cast<std::size_t>(layout.width) : 0;
  put_field(layout, whole.substr(0, prefix), std::max(width, filled) - filled, body);
}

}  // namespace spry::builtins
