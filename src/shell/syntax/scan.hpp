#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

/// Finding the next byte that matters.
namespace spry::syntax {

namespace byte_class {
constexpr std::uint16_t delimiter = 1;  // Ends an unquoted word.
constexpr std::uint16_t active = 2;     // Starts a quotation or an expansion.
constexpr std::uint16_t equals = 4;
constexpr std::uint16_t close_brace = 8;
constexpr std::uint16_t wildcard = 16;
constexpr std::uint16_t stray = 32;  // May start a character that looks like shell syntax.
constexpr std::uint16_t not_name = 64;
constexpr std::uint16_t newline = 128;
constexpr std::uint16_t open_brace = 256;
constexpr std::uint16_t bracket = 512;
constexpr std::uint16_t slash = 1024;
}  // namespace byte_class

inline constexpr auto byte_classes = [] {
  std::array<std::uint16_t, 256> table{};
  const auto toggle = [&](std::string_view bytes, std::uint16_t bit) {
    for (const char byte : bytes) table[static_cast<unsigned char>(byte)] ^= bit;
  };
  table.fill(byte_class::not_name);
  toggle("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_", byte_class::not_name);
  toggle(" \t\n;&|<>()", byte_class::delimiter);
  toggle("\\'\"$`~", byte_class::active);
  toggle("=", byte_class::equals);
  toggle("}", byte_class::close_brace);
  toggle("*?[", byte_class::wildcard);
  toggle("\r\xC2\xE2\xEF", byte_class::stray);
  toggle("\n", byte_class::newline);
  toggle("{", byte_class::open_brace);
  toggle("[]", byte_class::bracket);
  toggle("/", byte_class::slash);
  return table;
}();

constexpr unsigned class_of(int byte) { return byte_classes[static_cast<unsigned char>(byte)]; }

/// The first byte with a class in `stop`, or `end`. Adds the classes before it to `seen`.
inline const char* find_class(const char* at, const char* end, unsigned stop, unsigned& seen) {
  unsigned passed = 0;
  for (; at != end && (class_of(*at) & stop) == 0; ++at) passed |= class_of(*at);
  seen |= passed;
  return at;
}

/// The first byte that passes `test`, or `end`. The test is applied to 16 bytes at a time, which
/// spares short runs a mispredicted branch, so it must suit both a vector and a single byte.
template <typename Test>
[[gnu::always_inline]] inline const char* find_first(const char* at, const char* end, Test test) {
  static_assert(std::endian::native == std::endian::little);
  using Block = signed char __attribute__((vector_size(16)));
  for (; end - at >= 16; at += 16) {
    Block block;
    std::memcpy(&block, at, sizeof block);
#ifdef __SSE2__
    using Bytes = char __attribute__((vector_size(16)));
    const int mask = __builtin_ia32_pmovmskb128(std::bit_cast<Bytes>(test(block)));
    if (mask != 0) [[likely]]
      return at + std::countr_zero(static_cast<unsigned>(mask));
#else
    const auto [low, high] = std::bit_cast<std::array<std::uint64_t, 2> >(test(block));
    if (low != 0) return at + std::countr_zero(low) / 8;
    if (high != 0) return at + 8 + std::countr_zero(high) / 8;
#endif
  }
  while (at != end && !test(static_cast<signed char>(*at))) ++at;
  return at;
}

template <char... wanted>
inline const char* find_any(const char* at, const char* end) {
  return find_first(at, end, [](auto byte) { return ((byte == wanted) || ...); });
}

inline const char* find_non_blank(const char* at, const char* end) {
  return find_first(at, end, [](auto byte) { return byte != ' ' && byte != '\t'; });
}

inline const char* find_name_end(const char* at, const char* end) {
  return find_first(at, end, [](auto byte) {
    const auto lower = byte | 0x20;
    return !((lower >= 'a' && lower <= 'z') || (byte >= '0' && byte <= '9') || byte == '_');
  });
}

inline std::string_view between(const char* start, const char* stop) {
  return {start, static_cast<std::size_t>(stop - start)};
}

inline const char* end_of(std::string_view text) { return text.data() + text.size(); }

}  // namespace spry::syntax
