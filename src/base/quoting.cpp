#include "base/quoting.hpp"

#include "base/unicode.hpp"
#include "base/utf8.hpp"

namespace spry {
namespace {

/// The length of the character that `text` starts with; 0 if it cannot be printed.
std::size_t printable_length(std::string_view text, bool utf8) {
  const auto byte = static_cast<unsigned char>(text[0]);
  if (byte < 0x80 || !utf8) return byte >= ' ' && byte <= '~' ? 1 : 0;
  const auto [code, length] = utf8::decode(text);
  return length > 1 && unicode::is_in_class(code, "print") ? length : 0;
}

bool is_printable(std::string_view text, bool utf8) {
  while (!text.empty()) {
    const std::size_t length = printable_length(text, utf8);
    if (length == 0) return false;
    text.remove_prefix(length);
  }
  return true;
}

bool is_metacharacter(std::string_view text, std::size_t at) {
  if (text[at] == '#') return at == 0;
  if (text[at] == '~') return at == 0 || text[at - 1] == '=' || text[at - 1] == ':';
  return std::string_view(" \t\n'\"\\|&;()<>!{}*[?]^$`").find(text[at]) != std::string_view::npos;
}

bool has_metacharacter(std::string_view text) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (is_metacharacter(text, at)) return true;
  }
  return false;
}

void append_with_backslashes(Buffer& out, std::string_view text) {
  if (text.empty()) return out.append("''");
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == ',' || is_metacharacter(text, at)) out.push_back('\\');
    out.push_back(text[at]);
  }
}

void append_in_single_quotes(Buffer& out, std::string_view text) {
  if (text == "'") return out.append("\\'");
  out.push_back('\'');
  for (const char byte : text) {
    if (byte == '\'') out.append("'\\'");
    out.push_back(byte);
  }
  out.push_back('\'');
}

void append_in_double_quotes(Buffer& out, std::string_view text) {
  out.push_back('"');
  for (const char byte : text) {
    if (byte == '"' || byte == '$' || byte == '`' || byte == '\\') out.push_back('\\');
    out.push_back(byte);
  }
  out.push_back('"');
}

void append_escaped_byte(Buffer& out, unsigned char byte) {
  out.push_back('\\');
  if (byte >= '\a' && byte <= '\r') return out.push_back("abtnvfr"[byte - '\a']);
  if (byte == '\033') return out.push_back('E');
  for (const int shift : {6, 3, 0}) out.push_back(static_cast<char>('0' + (byte >> shift & 7)));
}

void append_in_dollar_quotes(Buffer& out, std::string_view text, bool utf8) {
  out.append("$'");
  while (!text.empty()) {
    const std::size_t length = printable_length(text, utf8);
    if (length == 0) append_escaped_byte(out, static_cast<unsigned char>(text[0]));
    if (text[0] == '\\' || text[0] == '\'') out.push_back('\\');
    out.append(text.substr(0, length));
    text.remove_prefix(length == 0 ? 1 : length);
  }
  out.push_back('\'');
}

}  // namespace

void append_quoted_as(Quoting style, Buffer& out, std::string_view text, bool utf8) {
  using enum Quoting;
  if (style == single_quotes || (style == trace && (text.empty() || has_metacharacter(text)))) {
    return append_in_single_quotes(out, text);
  }
  if (style == double_quotes) return append_in_double_quotes(out, text);
  if (style == dollar_quotes || !is_printable(text, utf8)) {
    return append_in_dollar_quotes(out, text, utf8);
  }
  if (style == backslashes) return append_with_backslashes(out, text);
  if (style == reusable || (style == listing && has_metacharacter(text))) {
    return append_in_single_quotes(out, text);
  }
  if (style == declaration || (style == key && (text == "@" || has_metacharacter(text)))) {
    return append_in_double_quotes(out, text);
  }
  out.append(text);
}

std::string quoted_as(Quoting style, std::string_view text, bool utf8) {
  Buffer out;
  append_quoted_as(style, out, text, utf8);
  return std::string(out.view());
}

}  // namespace spry
