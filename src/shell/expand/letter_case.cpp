// ${v^p}, ${v,p} and ${v~p}, and their doubled forms.

#include "base/unicode.hpp"
#include "base/utf8.hpp"
#include "shell/expand/modifiers.hpp"

namespace spry::expand {
namespace {

using syntax::Modifier;

char32_t in_other_case(char32_t code, Modifier modifier) {
  const bool may_raise = modifier != Modifier::lower_first && modifier != Modifier::lower_all;
  const bool may_lower = modifier >= Modifier::lower_first;
  if (code < 0x80) {
    const auto c = static_cast<char>(code);
    return is_letter(c) && (c >= 'a' ? may_raise : may_lower) ? code ^ 0x20U : code;
  }
  const char32_t lower = may_lower ? unicode::to_lower(code) : code;
  return lower == code && may_raise ? unicode::to_upper(code) : lower;
}

void append_in_other_case(Buffer& out, std::string_view text, Modifier modifier,
                          const pattern::Glob* glob, bool utf8) {
  const bool changes_all = modifier == Modifier::upper_all || modifier == Modifier::lower_all ||
                           modifier == Modifier::toggle_all;
  for (bool goes_on = true; goes_on && !text.empty(); goes_on = changes_all) {
    const auto byte = static_cast<unsigned char>(text[0]);
    const auto [code, length] =
        byte < 0x80 || !utf8 ? utf8::Character{byte, 1} : utf8::decode(text);
    const std::string_view character = text.substr(0, length);
    if ((length == 1 && byte >= 0x80) || (glob != nullptr && !glob->matches(character))) {
      out.append(character);
    } else {
      utf8::append(out, in_other_case(code, modifier));
    }
    text.remove_prefix(length);
  }
  out.append(text);
}

}  // namespace

bool change_case_of_each(Expander& expander, Modifier modifier, const syntax::Word* pattern,
                         Items items) {
  const pattern::Glob* glob = nullptr;
  if (pattern != nullptr && pattern->count > 0) {
    glob = expander.pattern(*pattern, PatternUse::trim);
    if (glob == nullptr) return false;
    if (glob->is_literal() && glob->literal().empty() && !pattern->first->quoted) glob = nullptr;
  }
  Buffer& changed = expander.workspace().pattern;
  for (std::string_view& item : items) {
    changed.clear();
    append_in_other_case(changed, item, modifier, glob, expander.state().variables.is_utf8());
    item = expander.arena().copy(changed.view());
  }
  return true;
}

}  // namespace spry::expand
