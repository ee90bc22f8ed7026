#include "shell/builtins/escapes.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <optional>

#include "base/utf8.hpp"

namespace spry::builtins {
namespace {

bool starts_with_octal(std::string_view text) {
  return !text.empty() && text[0] >= '0' && text[0] <= '7';
}

char take_octal(std::string_view& text) {
  int value = 0;
  for (int digits = 0; digits < 3 && starts_with_octal(text); ++digits) {
    value = value * 8 + (text[0] - '0');
    text.remove_prefix(1);
  }
  return static_cast<char>(value);
}

/// 0 if the letter has no meaning after a backslash.
char control_character(char letter) {
  switch (letter) {
    case '\\': return '\\';
    case 'a': return '\a';
    case 'b': return '\b';
    case 'e': return '\033';
    case 'f': return '\f';
    case 'n': return '\n';
    case 'r': return '\r';
    case 't': return '\t';
    case 'v': return '\v';
    default: return 0;
  }
}

/// Empty if there is no digit.
std::optional<std::uint32_t> take_hexadecimal(std::string_view& text, std::size_t most_digits) {
  std::uint32_t value = 0;
  const auto [end, error] =
      std::from_chars(text.data(), text.data() + std::min(most_digits, text.size()), value, 16);
  if (error != std::errc()) return std::nullopt;
  text = {end, text.data() + text.size()};
  return value;
}

/// Where the locale has no such character, its escape is written out again.
void append_code_point(Buffer& out, std::uint32_t code, bool utf8) {
  if (code >= 0x80000000) return;
  if (code < 0x80 || utf8) return utf8::append(out, code);
  out.append(code > 0xFFFF ? "\\U" : "\\u");
  for (int shift = code > 0xFFFF ? 28 : 12; shift >= 0; shift -= 4) {
    out.push_back("0123456789ABCDEF"[code >> shift & 15U]);
  }
}

}  // namespace

void copy_plain_text(Buffer& out, std::string_view& text) {
  constexpr std::uint64_t ones = 0x0101010101010101;
  char* const to = out.reserve(text.size());
  std::size_t size = 0;
  for (std::uint64_t word = 0; size + sizeof word <= text.size(); size += sizeof word) {
    std::memcpy(&word, text.data() + size, sizeof word);
    const std::uint64_t masked = word ^ (ones * '\\');
    if (((masked - ones) & ~masked & (ones << 7)) != 0) break;
    std::memcpy(to + size, &word, sizeof word);
  }
  for (; size < text.size() && text[size] != '\\'; ++size) to[size] = text[size];
  out.commit(size);
  text.remove_prefix(size);
}

void append_escape(Buffer& out, std::string_view& text) {
  text.remove_prefix(1);
  if (const char control = text.empty() ? '\0' : control_character(text[0])) {
    text.remove_prefix(1);
    out.push_back(control);
  } else {
    out.push_back(starts_with_octal(text) ? take_octal(text) : '\\');
  }
}

bool append_unescaped(Buffer& out, std::string_view text) {
  for (;;) {
    copy_plain_text(out, text);
    if (text.empty()) return true;
    if (text.starts_with("\\c")) return false;
    if (text.starts_with("\\0")) {
      text.remove_prefix(2);
      out.push_back(take_octal(text));
    } else {
      append_escape(out, text);
    }
  }
}

Escape append_bash_escape(Buffer& out, std::string_view& text, EscapePlace place, bool utf8) {
  const char letter = text.size() > 1 ? text[1] : '\0';
  const bool is_format = place == EscapePlace::format;
  if (letter == 'c' && !is_format) return Escape::ends_output;
  if (letter == 'x' || letter == 'u' || letter == 'U') {
    std::string_view rest = text.substr(2);
    const auto code = take_hexadecimal(rest, letter == 'x' ? 2 : letter == 'u' ? 4 : 8);
    if (!code) {
      append_escape(out, text);
      return Escape::lacks_digits;
    }
    text = rest;
    letter == 'x' ? out.push_back(static_cast<char>(*code)) : append_code_point(out, *code, utf8);
  } else if (letter == 'E' || (is_format && (letter == '\'' || letter == '"' || letter == '?'))) {
    text.remove_prefix(2);
    out.push_back(letter == 'E' ? '\033' : letter);
  } else if (letter == '0' && !is_format) {
    text.remove_prefix(2);
    out.push_back(take_octal(text));
  } else if (place == EscapePlace::echo && starts_with_octal(text.substr(1))) {
    text.remove_prefix(1);
    out.push_back('\\');
  } else {
    append_escape(out, text);
  }
  return Escape::done;
}

}  // namespace spry::builtins
