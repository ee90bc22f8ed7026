#include "shell/state/separators.hpp"

#include "base/text.hpp"
#include "base/utf8.hpp"

namespace spry::state {

void Separators::assign(std::string_view text, bool utf8, bool knows_rare_spaces) {
  kinds_ = {};
  text_ = text;
  utf8_ = utf8;
  has_wide_ = has_rare_space_ = splits_integers_ = false;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    const bool is_rare_space = knows_rare_spaces && c >= '\v' && c <= '\r';
    has_rare_space_ |= is_rare_space;
    kinds_[byte] = is_common_space(c) || is_rare_space ? Kind::white_space : Kind::delimiter;
    has_wide_ |= utf8 && byte >= 0x80;
    splits_integers_ |= is_digit(c) || c == '-';
  }
}

std::string_view Separators::joiner() const {
  return text_.substr(0, has_wide_ ? utf8::decode(text_).length : 1);
}

Separators::Match Separators::match_wide(std::string_view text) const {
  const utf8::Character character = utf8::decode(text);
  for (std::string_view rest = text_; has_wide_ && !rest.empty();) {
    const utf8::Character separator = utf8::decode(rest);
    if (separator.code == character.code) return {Kind::delimiter, character.length};
    rest.remove_prefix(separator.length);
  }
  return {Kind::none, character.length};
}

std::size_t Separators::span_of_wide_field(std::string_view text) const {
  std::size_t length = 0;
  while (length < text.size()) {
    const Match next = match(text.substr(length));
    if (next.kind != Kind::none) break;
    length += next.length;
  }
  return length;
}

}  // namespace spry::state
