#include "base/utf8.hpp"

#include <cstdint>
#include <cstring>

namespace spry::utf8 {

Character decode(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return {lead, 1};
  const Character invalid{invalid_byte_base + lead, 1};
  if (lead < 0xC2 || lead > 0xF4) return invalid;
  const std::size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  if (text.size() < length) return invalid;
  char32_t code = lead & (0x7FU >> length);
  for (std::size_t i = 1; i < length; ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    if (!is_continuation(static_cast<char>(byte))) return invalid;
    code = code << 6U | (byte & 0x3FU);
  }
  constexpr char32_t smallest_of_length[] = {0, 0, 0x80, 0x800, 0x10000};
  const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
  if (code < smallest_of_length[length] || code > 0x10FFFF || surrogate) return invalid;
  return {code, length};
}

Character decode_last(std::string_view text) {
  for (std::size_t length = 2; length <= 4 && length <= text.size(); ++length) {
    const Character character = decode(text.substr(text.size() - length));
    if (character.length == length) return character;
  }
  return decode(text.substr(text.size() - 1));
}

void append(Buffer& out, char32_t code) {
  if (code < 0x80) return out.push_back(static_cast<char>(code));
  unsigned trailing = 1;
  while (trailing < 5 && code >> (5 * trailing + 6) != 0) ++trailing;
  out.push_back(static_cast<char>(0xFF80U >> trailing | code >> 6 * trailing));
  while (trailing-- > 0) out.push_back(static_cast<char>(0x80U | (code >> 6 * trailing & 0x3FU)));
}

bool is_ascii(std::string_view text) {
  std::uint64_t seen = 0;
  for (; text.size() >= sizeof seen; text.remove_prefix(sizeof seen)) {
    std::uint64_t word = 0;
    std::memcpy(&word, text.data(), sizeof word);
    seen |= word;
  }
  for (const char c : text) seen |= static_cast<unsigned char>(c);
  return (seen & 0x8080808080808080U) == 0;
}

std::size_t count_characters(std::string_view text) {
  if (is_ascii(text)) return text.size();
  std::size_t count = 0;
  for (; !text.empty(); ++count) text.remove_prefix(decode(text).length);
  return count;
}

}  // namespace spry::utf8
