// ${v/p/r}, ${v//p/r}, ${v/#p/r} and ${v/%p/r}.

#include "base/restore.hpp"
#include "base/utf8.hpp"
#include "shell/expand/modifiers.hpp"

namespace spry::expand {
namespace {

using pattern::Glob;
using syntax::Modifier;

class Replacer {
 public:
  Replacer(Expander& expander, Modifier modifier) : expander_(expander), modifier_(modifier) {}

  bool read_pattern(const syntax::Word& word) {
    if (modifier_ != Modifier::replace_first || word.count == 0 || word.first->quoted ||
        is_literal(*word.first)) {
      glob_ = expander_.pattern(word);
      return glob_ != nullptr;
    }
    // The anchor may come from the expansion.
    std::string_view source;
    if (!expander_.join(word.parts(), source, Builder::Goal::pattern)) return false;
    if (source.starts_with('#') || source.starts_with('%')) {
      modifier_ = source[0] == '#' ? Modifier::replace_prefix : Modifier::replace_suffix;
      source.remove_prefix(1);
    }
    glob_ = Glob::compile(expander_.arena(), source,
                          pattern_options(expander_.state(), PatternUse::match));
    return true;
  }

  bool read_replacement(const syntax::Word& word) {
    const bool may_refer = expander_.state().options.has(state::Shopt::patsub_replacement);
    const Builder::Goal goal = may_refer ? Builder::Goal::replacement : Builder::Goal::text;
    if (!expander_.join(word.parts(), replacement_, goal)) return false;
    replacement_ = expander_.arena().copy(replacement_);
    for (const char c : replacement_) is_template_ |= may_refer && (c == '&' || c == '\\');
    return true;
  }

  std::string_view apply(std::string_view text) const {
    Glob::Match match = first_match(text);
    if (match.start == Glob::none) return text;
    Builder out = expander_.builder(Builder::Goal::text);
    std::size_t done = 0;
    while (match.start != Glob::none) {
      out.add(text.substr(done, match.start - done), Origin::quoted);
      add_replacement(text.substr(match.start, match.size), out);
      done = match.start + match.size;
      if (modifier_ != Modifier::replace_all || done == text.size()) break;
      const std::size_t from = done + (match.size == 0 ? character_size(text.substr(done)) : 0);
      match = from < text.size() ? glob_->find(text, from) : Glob::Match{};
    }
    out.add(text.substr(done), Origin::quoted);
    return expander_.arena().copy(out.result());
  }

 private:
  Glob::Match first_match(std::string_view text) const {
    if (modifier_ <= Modifier::replace_all)
      return glob_->is_literal() && glob_->literal().empty() ? Glob::Match{} : glob_->find(text);
    const bool is_prefix = modifier_ == Modifier::replace_prefix;
    const std::size_t size = is_prefix ? glob_->longest_prefix(text) : glob_->longest_suffix(text);
    if (size == Glob::none) return {};
    return {is_prefix ? 0 : text.size() - size, size};
  }

  std::size_t character_size(std::string_view text) const {
    return expander_.state().variables.is_utf8() ? utf8::decode(text).length : 1;
  }

  void add_replacement(std::string_view matched, Builder& out) const {
    if (!is_template_) return out.add(replacement_, Origin::quoted);
    for (std::string_view rest = replacement_; !rest.empty(); rest.remove_prefix(1)) {
      const bool is_escaped = rest.starts_with("\\&") || rest.starts_with("\\\\");
      if (is_escaped) rest.remove_prefix(1);
      out.add(rest[0] == '&' && !is_escaped ? matched : rest.substr(0, 1), Origin::quoted);
    }
  }

  Expander& expander_;
  Modifier modifier_;
  const Glob* glob_ = nullptr;
  std::string_view replacement_;
  bool is_template_ = false;  // In it `&` is the match, and a backslash may quote.
};

}  // namespace

bool replace_in_each(Expander& expander, Modifier modifier, const syntax::Extended& form,
                     Items items) {
  const Restore stars(expander.state().variables.joins_stars, true);
  Replacer replacer(expander, modifier);
  if (!replacer.read_pattern(*form.operand)) return false;
  if (form.replacement != nullptr && !replacer.read_replacement(*form.replacement)) return false;
  for (std::string_view& item : items) item = replacer.apply(item);
  return true;
}

}  // namespace spry::expand
