#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

namespace spry {

[[gnu::always_inline]] constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
[[gnu::always_inline]] constexpr bool is_letter(char c) {
  return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}
constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
[[gnu::always_inline]] constexpr bool is_name_start(char c) { return is_letter(c) || c == '_'; }
[[gnu::always_inline]] constexpr bool is_name_byte(char c) {
  return is_name_start(c) || is_digit(c);
}

/// The length of the shell name that `text` starts with; 0 if there is none.
[[gnu::always_inline]] constexpr std::size_t name_length(std::string_view text) {
  if (text.empty() || !is_name_start(text[0])) return 0;
  std::size_t length = 1;
  while (length < text.size() && is_name_byte(text[length])) ++length;
  return length;
}

constexpr bool is_name(std::string_view text) {
  return !text.empty() && name_length(text) == text.size();
}

/// `a == b`, without a call for the short texts that scripts are made of.
[[gnu::always_inline]] constexpr bool same_text(std::string_view a, std::string_view b) {
  if (a.size() != b.size()) return false;
  if (a.size() > 12) return a == b;
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (a[i] != b[i]) return false;
  }
  return true;
}

/// As `text.find(part, from)`, but in linear time. `from` is at most the size of `text`.
inline std::size_t find_text(std::string_view text, std::string_view part, std::size_t from = 0) {
  if (part.empty()) return from;
  if (text.size() - from < part.size()) return std::string_view::npos;
  const void* found = memmem(text.data() + from, text.size() - from, part.data(), part.size());
  if (found == nullptr) return std::string_view::npos;
  return static_cast<std::size_t>(static_cast<const char*>(found) - text.data());
}

/// FNV-1a.
[[gnu::always_inline]] constexpr std::uint32_t hash_text(std::string_view text) {
  std::uint32_t hash = 2166136261U;
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 16777619U;
  return hash;
}

/// An integer in decimal, without allocation. The text is followed by a NUL.
class Decimal {
 public:
  static constexpr std::size_t longest = 20;

  explicit Decimal(std::int64_t value);

  std::string_view view() const { return {digits_ + start_, longest - start_}; }
  operator std::string_view() const { return view(); }  // NOLINT(google-explicit-constructor)

 private:
  char digits_[longest + 1];
  std::size_t start_ = longest;
};

/// Reads an optional sign and decimal digits, and nothing else. Empty on overflow.
std::optional<std::int64_t> parse_decimal(std::string_view text);

/// Reads `text` only if it is exactly what Decimal would print, so that it means the same
/// in every syntax: no plus sign, no leading zero, no blanks.
inline bool parse_canonical(std::string_view text, std::int64_t& value) {
  constexpr std::size_t most_safe_digits = 18;
  const bool negative = !text.empty() && text[0] == '-';
  if (negative) text.remove_prefix(1);
  if (text.empty() || text.size() > most_safe_digits) return false;
  if (text[0] == '0' && (negative || text.size() > 1)) return false;
  std::int64_t magnitude = 0;
  for (const char c : text) {
    if (!is_digit(c)) return false;
    magnitude = magnitude * 10 + (c - '0');
  }
  value = negative ? -magnitude : magnitude;
  return true;
}

std::string concatenate(std::initializer_list<std::string_view> pieces);

/// `text` in single quotes, so that a shell reads it back as one word.
std::string shell_quoted(std::string_view text);

}  // namespace spry
