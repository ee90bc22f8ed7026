#pragma once

#include <cstddef>
#include <string_view>

#include "base/buffer.hpp"

namespace spry::utf8 {

constexpr bool is_continuation(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80;
}

/// A byte that starts no valid sequence is one character, with this added to it as its code.
/// The results are lone surrogates, which no valid sequence can produce.
constexpr char32_t invalid_byte_base = 0xDC00;

struct Character {
  char32_t code;
  std::size_t length;
};

/// The first character of `text`, which is not empty.
Character decode(std::string_view text);

/// The last character of `text`, which is not empty.
Character decode_last(std::string_view text);

/// Appends the bytes of `code`, which is below 2^31. Above Unicode's range they are five or six.
void append(Buffer& out, char32_t code);

bool is_ascii(std::string_view text);

std::size_t count_characters(std::string_view text);

}  // namespace spry::utf8
