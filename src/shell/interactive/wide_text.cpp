#include "shell/interactive/wide_text.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/utf8.hpp"

namespace spry::interactive {
namespace {

void append_encoded(std::string& text, char32_t code) {
  if (code < 0x80 || (code & ~0xFFU) == utf8::invalid_byte_base) {
    text += static_cast<char>(code);
    return;
  }
  unsigned followers = 1;
  while (followers < 3 && code >> (5 * followers + 6) != 0) ++followers;
  text += static_cast<char>(0xFF80U >> followers | code >> (6 * followers));
  while (followers-- > 0) text += static_cast<char>(0x80U | (code >> (6 * followers) & 0x3FU));
}

/// The length of the control character or escape sequence that `text` starts with, or 0.
std::size_t invisible_length(std::string_view text) {
  if (static_cast<unsigned char>(text[0]) >= ' ') return 0;
  if (text[0] != '\033' || text.size() < 2) return 1;
  std::size_t last = 1;
  if (text[1] == ']') {
    last = std::min(text.find('\a'), text.find('\\'));
  } else if (text[1] == '[') {
    last = 2;
    while (last < text.size() && text[last] < '@') ++last;
  } else {
    while (last < text.size() && text[last] < '0') ++last;
  }
  return std::min(last, text.size() - 1) + 1;
}

}  // namespace

WideText widen(std::string_view text) {
  WideText wide;
  while (!text.empty()) {
    const utf8::Character character = utf8::decode(text);
    wide.push_back(static_cast<wchar_t>(character.code));
    text.remove_prefix(character.length);
  }
  wide.push_back(L'\0');
  return wide;
}

std::string narrow(const wchar_t* begin, const wchar_t* end) {
  std::string text;
  for (; begin != end; ++begin) append_encoded(text, static_cast<char32_t>(*begin));
  return text;
}

std::size_t unfinished_length(std::string_view text) {
  constexpr std::size_t longest = 4;
  for (std::size_t length = 1; length < longest && length <= text.size(); ++length) {
    const char byte = text[text.size() - length];
    if (utf8::is_continuation(byte)) continue;
    const auto wanted = static_cast<std::size_t>(std::countl_one(static_cast<unsigned char>(byte)));
    return wanted <= longest && length < wanted ? length : 0;
  }
  return 0;
}

// libedit attaches each marked part to the visible character after it, so a part at the very end
// joins the one before the last character.
std::string mark_invisible(std::string_view prompt) {
  std::string marked;
  std::string hidden;
  while (!prompt.empty()) {
    const bool is_tab = prompt[0] == '\t';
    std::size_t length = is_tab ? 0 : invisible_length(prompt);
    if (length > 0) {
      if (prompt[0] != invisible_mark && prompt[0] != '\2') hidden += prompt.substr(0, length);
      prompt.remove_prefix(length);
      continue;
    }
    length = utf8::decode(prompt).length;
    const std::string_view character = is_tab ? " " : prompt.substr(0, length);
    prompt.remove_prefix(length);
    std::string_view after = prompt;
    while (!after.empty() && after[0] != '\t' && (length = invisible_length(after)) > 0) {
      after.remove_prefix(length);
    }
    if (after.empty()) hidden += std::exchange(prompt, {});
    std::erase(hidden, invisible_mark);
    if (!hidden.empty()) marked += invisible_mark + std::exchange(hidden, {}) + invisible_mark;
    marked += character;
  }
  return marked;
}

}  // namespace spry::interactive
