#include "shell/utilities/files/quoting.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "shell/utilities/identity/quirks.hpp"
#include "shell/utilities/support/locale.hpp"

namespace spry::utilities {
namespace {

bool reads_utf8(Host& host) {
  const Locale locale = locale_of(host, Category::ctype);
  return locale == Locale::utf8 || (locale == Locale::c_utf8 && is_surely_c_utf8(host));
}

/// The length of the first character of `text` if it is printable, otherwise 0.
std::size_t printable_length(std::string_view text, bool is_utf8) {
  if (text[0] >= ' ' && text[0] <= '~') return 1;
  if (!is_utf8) return 0;
  constexpr char32_t first_after_controls = 0xA0;
  const utf8::Character character = utf8::decode(text);
  return character.length > 1 && character.code >= first_after_controls ? character.length : 0;
}

void append_escape(std::string& text, char byte) {
  text += '\\';
  if (byte >= '\a' && byte <= '\r') {
    text += "abtnvfr"[byte - '\a'];
    return;
  }
  for (const int shift : {6, 3, 0}) {
    text += static_cast<char>('0' + ((static_cast<unsigned char>(byte) >> shift) & 7));
  }
}

/// Whether `name` has only letters, digits, `punctuation` and printable wide characters.
bool has_only(std::string_view name, std::string_view punctuation, bool is_utf8) {
  while (!name.empty()) {
    const std::size_t length = printable_length(name, is_utf8);
    if (length == 0) return false;
    if (length == 1 && !is_name_byte(name[0]) && punctuation.find(name[0]) == name.npos) {
      return false;
    }
    name.remove_prefix(length);
  }
  return true;
}

bool ends_in_escape(std::string_view name, bool is_utf8) {
  std::size_t length = 1;
  for (; !name.empty(); name.remove_prefix(std::max<std::size_t>(length, 1))) {
    length = printable_length(name, is_utf8);
  }
  return length == 0;
}

}  // namespace

std::string always_quoted(Host& host, std::string_view name) {
  const bool is_utf8 = reads_utf8(host);
  if (name.find('\'') != name.npos && has_only(name, "%+,-./:]@' ", is_utf8)) {
    return concatenate({"\"", name, "\""});
  }
  std::string text = "'";
  // Older releases make a second pass for a single quote, and start it as the first one ended.
  bool in_escapes = host.has(quirk::quoting_starts_in_escapes) && name.find('\'') != name.npos &&
                    ends_in_escape(name, is_utf8);
  while (!name.empty()) {
    const std::size_t length = printable_length(name, is_utf8);
    if (name[0] == '\'') {
      text += "'\\''";
    } else if (length == 0) {
      if (!in_escapes) text += "'$'";
      append_escape(text, name[0]);
    } else {
      if (in_escapes) text += "''";
      text += name.substr(0, length);
    }
    in_escapes = length == 0;
    name.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return text += '\'';
}

std::string quoted_if_needed(Host& host, std::string_view name) {
  const bool is_bare = !name.empty() && name[0] != '#' && name[0] != '~' && name != "{" &&
                       name != "}" && has_only(name, "%+,-./]@#~{}", reads_utf8(host));
  return is_bare ? std::string(name) : always_quoted(host, name);
}

std::string locale_quoted(Host& host, std::string_view name) {
  const bool is_utf8 = reads_utf8(host);
  const std::string_view closing = is_utf8 ? "\u2019" : "'";
  std::string text = is_utf8 ? "\u2018" : "'";
  while (!name.empty()) {
    const std::size_t length = printable_length(name, is_utf8);
    if (name[0] == '\\' || name.starts_with(closing)) text += '\\';
    if (length == 0) append_escape(text, name[0]);
    text += name.substr(0, length);
    name.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return text += closing;
}

}  // namespace spry::utilities
