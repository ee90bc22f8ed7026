// ${v#p}, ${v##p}, ${v%p} and ${v%%p}.

#include "base/restore.hpp"
#include "base/utf8.hpp"
#include "shell/expand/modifiers.hpp"

namespace spry::expand {
namespace {

using syntax::Modifier;

bool trims_prefix(Modifier modifier) { return modifier <= Modifier::remove_longest_prefix; }

void trim_by(const pattern::Glob& glob, Modifier modifier, std::string_view& text) {
  std::size_t length = 0;
  switch (modifier) {
    case Modifier::remove_shortest_prefix: length = glob.shortest_prefix(text); break;
    case Modifier::remove_longest_prefix: length = glob.longest_prefix(text); break;
    case Modifier::remove_shortest_suffix: length = glob.shortest_suffix(text); break;
    default: length = glob.longest_suffix(text); break;
  }
  if (length == pattern::Glob::none) return;
  trims_prefix(modifier) ? text.remove_prefix(length) : text.remove_suffix(length);
}

void trim_affix(Expander& expander, Modifier modifier, std::string_view affix,
                std::string_view& text) {
  if (affix.size() > text.size()) return;
  const bool is_prefix = trims_prefix(modifier);
  const std::size_t cut = is_prefix ? affix.size() : text.size() - affix.size();
  const std::string_view candidate = is_prefix ? text.substr(0, cut) : text.substr(cut);
  if (candidate.data() != affix.data() && candidate != affix) return;
  if (cut == text.size() || !utf8::is_continuation(text[cut]) ||
      !expander.state().variables.is_utf8()) {
    text = is_prefix ? text.substr(cut) : text.substr(0, cut);
    return;
  }
  Buffer& source = expander.workspace().pattern;
  source.clear();
  pattern::append_quoted(source, affix);
  trim_by(*pattern::Glob::compile(expander.arena(), source.view(), true), modifier, text);
}

[[gnu::noinline]] bool trim_by_variable_pattern(Expander& expander, Modifier modifier,
                                                const syntax::Word& pattern,
                                                std::string_view& text) {
  if (may_assign(pattern)) text = expander.arena().copy(text);
  // One quoted expansion, as in ${text%"$rest"}, needs no pattern.
  if (pattern.count == 1 && pattern.first->quoted && !is_literal(*pattern.first) &&
      !(may_split(pattern) && expander.state().rules->parameters_are_a_list) &&
      expander.takes_shortcuts()) {
    const Restore stars(expander.state().variables.joins_stars, true);
    std::string_view affix;
    if (!expander.text(pattern, affix)) return false;
    trim_affix(expander, modifier, affix, text);
    return true;
  }
  return trim_each(expander, modifier, pattern, {&text, 1});
}

}  // namespace

bool trim(Expander& expander, Modifier modifier, const syntax::Word& pattern,
          std::string_view& text) {
  const pattern::Glob* glob = expander.known_pattern(pattern, PatternUse::trim);
  if (glob == nullptr) return trim_by_variable_pattern(expander, modifier, pattern, text);
  trim_by(*glob, modifier, text);
  return true;
}

bool trim_each(Expander& expander, Modifier modifier, const syntax::Word& pattern, Items items) {
  const pattern::Glob* glob = expander.pattern(pattern, PatternUse::trim);
  if (glob == nullptr) return false;
  for (std::string_view& item : items) trim_by(*glob, modifier, item);
  return true;
}

}  // namespace spry::expand
