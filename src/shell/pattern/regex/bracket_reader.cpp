#include "shell/pattern/regex/bracket_reader.hpp"

#include <algorithm>

#include "base/unicode.hpp"
#include "base/utf8.hpp"

namespace spry::regex {
namespace {

bool is_alphabet_range(char32_t first, char32_t last) {
  const auto within = [&](char32_t low, char32_t high) { return first >= low && last <= high; };
  return within('0', '9') || within('a', 'z') || within('A', 'Z');
}

bool opens_bracket_term(std::string_view text) {
  return text.starts_with("[:") || text.starts_with("[.") || text.starts_with("[=");
}

class BracketReader {
 public:
  BracketReader(std::string_view list, Options options, Traits& traits)
      : rest_(list), options_(options), traits_(traits) {}

  std::optional<CharacterSet> run() {
    set_.ignores_case = options_.ignore_case;
    set_.is_negated = rest_.starts_with('^');
    if (set_.is_negated) rest_.remove_prefix(1);
    // GNU's programs reject [:alpha:] as a slip for [[:alpha:]].
    const bool is_slip = rest_.size() > 2 && rest_.front() == ':' && rest_.back() == ':';
    if (is_slip && !options_.as_regcomp) return std::nullopt;
    for (bool is_first = true; !rest_.empty(); is_first = false) {
      if (rest_.front() == '-' && !is_first && rest_.size() > 1) return std::nullopt;
      if (!(rest_.starts_with("[:") ? add_class() : add_range())) return std::nullopt;
    }
    if (options_.ignore_case) set_.ascii.fold_case();
    if (set_.is_negated) {
      // In some languages this matches two letters that collate as one.
      use_locale(LocaleUse::alphabet);
      set_.ascii = set_.ascii.complement();
    }
    return std::move(set_);
  }

 private:
  void use_locale(LocaleUse use) { traits_.locale_use = std::max(traits_.locale_use, use); }

  /// What stands inside a term, which is known to be closed.
  std::string_view take_term() {
    const char closer[] = {rest_[1], ']'};
    const std::string_view inside = rest_.substr(2, rest_.find({closer, 2}, 2) - 2);
    rest_.remove_prefix(std::min(inside.size() + 4, rest_.size()));
    return inside;
  }

  bool add_class() {
    traits_.reads_characters = true;
    const std::string_view name = take_term();
    const std::optional<ByteSet> named = character_class(name);
    if (named) set_.ascii.add(*named);
    if (options_.utf8) set_.classes.emplace_back(name);
    return named.has_value();
  }

  char32_t take_character(std::string_view& text) const {
    const utf8::Character character = options_.utf8
                                          ? utf8::decode(text)
                                          : utf8::Character{static_cast<unsigned char>(text[0]), 1};
    text.remove_prefix(character.length);
    return character.code;
  }

  std::optional<char32_t> take_bound() {
    if (!opens_bracket_term(rest_)) return take_character(rest_);
    if (!options_.as_regcomp || rest_[1] == ':') return std::nullopt;
    std::string_view inside = take_term();
    if (inside.empty()) return std::nullopt;
    const char32_t code = take_character(inside);
    return inside.empty() ? std::optional(code) : std::nullopt;
  }

  /// A single character counts as a range.
  bool add_range() {
    const bool may_start_range = !rest_.starts_with("[=");
    const std::optional<char32_t> first = take_bound();
    if (!first) return false;
    if (!may_start_range || rest_.size() < 2 || rest_[0] != '-') return add(*first, *first);
    rest_.remove_prefix(1);
    const std::optional<char32_t> last = rest_.starts_with("[=") ? std::nullopt : take_bound();
    if (!last) return false;
    if (options_.as_regcomp) {
      return options_.ignore_case ? add_as_capitals(*first, *last) : add(*first, *last);
    }
    const bool is_alphabetic = is_alphabet_range(*first, *last);
    use_locale(is_alphabetic ? LocaleUse::alphabet : LocaleUse::collation);
    return *last < 0x80 && (is_alphabetic || !options_.ignore_case) && add(*first, *last);
  }

  /// To ignore case, glibc turns both the pattern and the text to capitals.
  bool add_as_capitals(char32_t first, char32_t last) {
    if (first < 0x80) first = unicode::to_upper(first);
    if (last < 0x80) last = unicode::to_upper(last);
    if (first < 'a' && last > 'z') return add(first, 'a' - 1) && add('z' + 1, last);
    return add(first, last);
  }

  bool add(char32_t first, char32_t last) {
    const char32_t last_byte = options_.utf8 ? 0x7F : 0xFF;
    if (first <= last_byte) {
      set_.ascii.add_range(static_cast<unsigned char>(first),
                           static_cast<unsigned char>(std::min(last, last_byte)));
    }
    if (last > last_byte) set_.ranges.emplace_back(first, last);
    return first <= last;
  }

  std::string_view rest_;
  Options options_;
  Traits& traits_;
  CharacterSet set_;
};

}  // namespace

std::optional<CharacterSet> read_bracket(std::string_view list, Options options, Traits& traits) {
  return BracketReader(list, options, traits).run();
}

std::size_t bracket_length(std::string_view text) {
  std::size_t at = text.starts_with("[^") ? 2 : 1;
  if (at < text.size() && text[at] == ']') ++at;
  for (; at < text.size(); ++at) {
    if (text[at] == ']') return at + 1;
    if (!opens_bracket_term(text.substr(at))) continue;
    const char closer[] = {text[at + 1], ']'};
    at = text.find({closer, 2}, at + 2);
    if (at == std::string_view::npos) return 0;
    ++at;
  }
  return 0;
}

}  // namespace spry::regex
