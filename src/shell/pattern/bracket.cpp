#include "shell/pattern/bracket.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/unicode.hpp"
#include "base/utf8.hpp"
#include "shell/pattern/collating_names.hpp"
#include "shell/pattern/collation.hpp"

namespace spry::pattern {

struct CharacterClass {
  char name[7];
  char ascii_ranges[9];  // Pairs of bounds. No text holds a NUL.
};

namespace {

constexpr CharacterClass classes[] = {
    {"alnum", "09AZaz"},   {"alpha", "AZaz"},   {"blank", "\t\t  "}, {"cntrl", "\x01\x1F\x7F\x7F"},
    {"digit", "09"},       {"graph", "!~"},     {"lower", "az"},     {"print", " ~"},
    {"punct", "!/:@[`{~"}, {"space", "\t\r  "}, {"upper", "AZ"},     {"xdigit", "09AFaf"}};

constexpr CharacterClass bash_classes[] = {{"ascii", "\x01\x7F"}, {"word", "09AZ__az"}};

constexpr char32_t no_character = 0xFFFFFFFF;

bool is_in_order(char32_t first, char32_t second, GlobOptions options) {
  if (options.collation == 0) return first <= second;
  Buffer texts[2];
  utf8::append(texts[0], first);
  utf8::append(texts[1], second);
  const int order =
      Collation::numbered(options.collation).compare(texts[0].view(), texts[1].view());
  return order != 0 ? order < 0 : first <= second;
}

/// A character, which may be written `[.x.]` or `[=x=]`.
char32_t take_bound(std::string_view& text, GlobOptions options) {
  if (text.size() > 2 && text[0] == '[' && (text[1] == '.' || text[1] == '=')) {
    std::string_view rest = text.substr(2);
    const char32_t code = take_character(rest, options.utf8);
    if (rest.size() > 1 && rest[0] == text[1] && rest[1] == ']') {
      text = rest.substr(2);
      return code;
    }
    const std::size_t end = options.bash_brackets && text[1] == '.' ? text.find(".]", 2) : 0;
    if (end != 0 && end != std::string_view::npos) {
      const std::optional<char> named = character_named(text.substr(2, end - 2));
      text.remove_prefix(end + 2);
      return named ? static_cast<char32_t>(*named) : no_character;
    }
  }
  return take_character(text, options.utf8);
}

}  // namespace

char32_t take_character(std::string_view& text, bool utf8) {
  if (text.size() > 1 && text[0] == '\\') text.remove_prefix(1);
  utf8::Character character{static_cast<unsigned char>(text[0]), 1};
  if (utf8 && character.code >= 0x80) character = utf8::decode(text);
  text.remove_prefix(character.length);
  return character.code;
}

/// A class, or else a range, which is empty if `low` is above `high`.
struct Bracket::Member {
  /// Removes it from `text`.
  Member(std::string_view& text, GlobOptions options) {
    if (take_class(text, options)) return;
    low = high = take_bound(text, options);
    if (text.size() > 1 && text[0] == '-' && text[1] != ']') {
      text.remove_prefix(1);
      high = take_bound(text, options);
    }
  }

  /// An unknown class has no members.
  bool take_class(std::string_view& text, GlobOptions options) {
    if (!text.starts_with("[:")) return false;
    const std::string_view name = text.substr(2, name_length(text.substr(2)));
    if (!text.substr(2 + name.size()).starts_with(":]")) return false;
    text.remove_prefix(name.size() + 4);
    for (const CharacterClass& known : classes) {
      if (name == known.name) named = &known;
    }
    for (const CharacterClass& known : bash_classes) {
      if (options.bash_brackets && name == known.name) named = &known;
    }
    return true;
  }

  bool is_in_range(char32_t code, GlobOptions options) const {
    if (low == no_character || high == no_character) return false;
    const auto fold = [&](char32_t unfolded) {
      const bool folds = options.ignore_case && (options.utf8 || unfolded < 0x80);
      return folds ? unicode::to_lower(unfolded) : unfolded;
    };
    return is_in_order(fold(low), fold(code), options) &&
           is_in_order(fold(code), fold(high), options);
  }

  bool has_wide(char32_t code, GlobOptions options) const {
    if (named == nullptr) return is_in_range(code, options);
    const std::string_view name = named->name;
    return name != "ascii" && unicode::is_in_class(code, name == "word" ? "alnum" : named->name);
  }

  char32_t low = no_character;
  char32_t high = no_character;
  const CharacterClass* named = nullptr;
};

const Bracket* Bracket::compile(Arena& arena, std::string_view& text, GlobOptions options) {
  Bracket bracket;
  bracket.options_ = options;
  bracket.negated_ = text.starts_with('!') || (options.bash_brackets && text.starts_with('^'));
  const std::string_view members = text.substr(bracket.negated_ ? 1 : 0);
  bool has_wide_members = options.ignore_case || options.collation != 0;
  std::string_view rest = members;
  do {
    if (rest.empty()) return nullptr;
    const Member member(rest, options);
    has_wide_members |= member.named != nullptr || member.high >= 0x80;
    bracket.add(member);
  } while (!rest.starts_with(']'));

  if (bracket.negated_) {
    for (std::uint64_t& word : bracket.bits_) word = ~word;
  }
  if (has_wide_members && options.utf8) {
    bracket.wide_members_ = arena.copy(members.substr(0, members.size() - rest.size()));
  }
  text = rest.substr(1);
  return arena.make<Bracket>(bracket);
}

bool Bracket::has_closer(std::string_view text) {
  for (std::size_t i = 0; i < text.size(); i += text[i] == '\\' ? 2U : 1U) {
    if (text[i] == ']') return true;
  }
  return false;
}

void Bracket::add(const Member& member) {
  const char32_t last_byte = options_.utf8 ? 0x7F : 0xFF;
  if (member.named != nullptr) {
    for (const char* range = member.named->ascii_ranges; *range != '\0'; range += 2) {
      add_range(static_cast<char32_t>(range[0]), static_cast<char32_t>(range[1]));
    }
  } else if (options_.ignore_case || options_.collation != 0) {
    for (char32_t code = 1; code <= last_byte; ++code) {
      if (member.is_in_range(code, options_)) add_range(code, code);
    }
  } else if (member.high != no_character) {
    add_range(member.low, std::min(member.high, last_byte));
  }
}

void Bracket::add_range(char32_t low, char32_t high) {
  constexpr std::uint64_t all = ~std::uint64_t{0};
  for (; low <= high; low = (low | 63U) + 1) {
    const char32_t last_in_word = std::min<char32_t>(high, low | 63U);
    bits_[low / 64] |= (all << low % 64) & (all >> (63 - last_in_word % 64));
  }
}

bool Bracket::has_wide(char32_t code) const {
  for (std::string_view rest = wide_members_; !rest.empty();) {
    if (Member(rest, options_).has_wide(code, options_)) return !negated_;
  }
  return negated_;
}

}  // namespace spry::pattern
