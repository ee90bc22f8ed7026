#include "shell/pattern/regex/character_set.hpp"

#include <algorithm>

#include "base/unicode.hpp"
#include "base/utf8.hpp"

namespace spry::regex {

std::size_t CharacterSet::length_at(std::string_view text) const {
  if (text.empty()) return 0;
  if (static_cast<unsigned char>(text[0]) < 0x80) return ascii.contains(text[0]) ? 1 : 0;
  const auto is_listed = [&](char32_t code) {
    const auto in_range = [=](auto range) { return range.first <= code && code <= range.second; };
    const auto in_class = [=](const auto& name) {
      return unicode::is_in_class(code, name.c_str());
    };
    return std::ranges::any_of(ranges, in_range) || std::ranges::any_of(classes, in_class);
  };
  const auto [code, length] = utf8::decode(text);
  const bool found =
      is_listed(code) ||
      (ignores_case && (is_listed(unicode::to_lower(code)) || is_listed(unicode::to_upper(code))));
  return length > 1 && found != is_negated ? length : 0;
}

}  // namespace spry::regex
