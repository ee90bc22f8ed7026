#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

#include "shell/state/separators.hpp"

/// How `read` cuts a line into fields.
namespace spry::builtins {

/// For a line without backslashes.
struct NoEscapes {
  static constexpr bool any = false;
  static bool covers(const char* /*byte*/) { return false; }
};

/// The bytes of a line that followed a backslash, and so separate nothing.
struct Escapes {
  static constexpr bool any = true;
  bool covers(const char* byte) const { return marks[static_cast<std::size_t>(byte - line)] != 0; }

  const char* line;
  std::string_view marks;
};

template <typename Protection>
class FieldCutter {
 public:
  FieldCutter(std::string_view line, const Protection& protection)
      : rest_(line), protection_(protection) {}

  /// Takes one field, and the separators around it.
  [[gnu::always_inline]] std::string_view next(const state::Separators& separators) {
    skip_white_space(separators);
    const std::string_view field(rest_.data(), span_of_field(separators));
    rest_.remove_prefix(field.size());
    skip_white_space(separators);
    if (!rest_.empty()) {
      const auto match = first_of(rest_, separators);
      if (match.kind == Kind::delimiter) rest_.remove_prefix(match.length);
    }
    return field;
  }

  bool has_more(const state::Separators& separators) {
    skip_white_space(separators);
    return !rest_.empty();
  }

  /// Takes all that is left; if that is a single field, without its delimiter.
  [[gnu::always_inline]] std::string_view remainder(const state::Separators& separators) {
    if (separators.empty()) return rest_;
    skip_white_space(separators);
    while (!rest_.empty() &&
           first_of(rest_.substr(rest_.size() - 1), separators).kind == Kind::white_space) {
      rest_.remove_suffix(1);
    }
    const std::string_view whole = rest_;
    if (whole.empty() || !could_end_in_delimiter(separators)) return whole;
    const std::string_view field = next(separators);
    return rest_.empty() ? field : whole;
  }

  /// What bash gives the next of `read`'s names.
  [[gnu::always_inline]] std::string_view take_as_in_bash(const state::Separators& separators,
                                                          bool is_last) {
    if (separators.has_rare_space()) [[unlikely]]
      return is_last ? remainder_among_rare(separators) : next_among_rare(separators);
    return is_last ? remainder_as_in_bash(separators) : next(separators);
  }

 private:
  using Kind = state::Separators::Kind;

  /// Of several fields the last loses even blanks that were escaped.
  std::string_view remainder_as_in_bash(const state::Separators& separators) {
    if (!Protection::any) return remainder(separators);
    FieldCutter ahead = *this;
    ahead.next(separators);
    std::string_view whole = remainder(separators);
    while (!ahead.rest_.empty() && whole.size() > 1 &&
           separators.match(whole.substr(whole.size() - 1)).kind == Kind::white_space) {
      whole.remove_suffix(1);
    }
    return whole;
  }

  /// bash passes a rare space before a field, but not after one, unless it is what ends that.
  [[gnu::cold]] std::string_view next_among_rare(const state::Separators& separators) {
    skip_white_space(separators);
    const std::string_view field(rest_.data(), span_of_field(separators));
    rest_.remove_prefix(field.size());
    if (rest_.empty()) return field;
    const auto end = first_of(rest_, separators);
    rest_.remove_prefix(end.length);
    skip_common_space(separators);
    if (end.kind == Kind::delimiter || rest_.empty()) return field;
    if (const auto further = first_of(rest_, separators); further.kind == Kind::delimiter) {
      rest_.remove_prefix(further.length);
      skip_white_space(separators);
    }
    return field;
  }

  [[gnu::cold]] std::string_view remainder_among_rare(const state::Separators& separators) {
    skip_common_space(separators);
    std::string_view whole = rest_;
    const std::string_view field = next_among_rare(separators);
    if (rest_.empty()) return field;
    while (whole.size() > 1 && starts_with_common_space(whole.substr(whole.size() - 1), separators))
      whole.remove_suffix(1);
    return whole;
  }

  bool starts_with_common_space(std::string_view text, const state::Separators& separators) const {
    return !text.empty() && state::Separators::is_common_space(text[0]) &&
           first_of(text, separators).kind == Kind::white_space;
  }

  void skip_common_space(const state::Separators& separators) {
    while (starts_with_common_space(rest_, separators)) rest_.remove_prefix(1);
  }

  state::Separators::Match first_of(std::string_view text,
                                    const state::Separators& separators) const {
    auto match = separators.match(text);
    if (protection_.covers(text.data())) match.kind = Kind::none;
    return match;
  }

  bool could_end_in_delimiter(const state::Separators& separators) const {
    return static_cast<unsigned char>(rest_.back()) >= 0x80 ||
           separators.match(rest_.substr(rest_.size() - 1)).kind == Kind::delimiter;
  }

  void skip_white_space(const state::Separators& separators) {
    while (!rest_.empty() && first_of(rest_, separators).kind == Kind::white_space) {
      rest_.remove_prefix(1);
    }
  }

  std::size_t span_of_field(const state::Separators& separators) const {
    std::size_t length = separators.span_of_field(rest_);
    while (Protection::any && length < rest_.size() && protection_.covers(&rest_[length])) {
      length += separators.match(rest_.substr(length)).length;
      length += separators.span_of_field(rest_.substr(length));
    }
    return length;
  }

  std::string_view rest_;
  const Protection& protection_;
};

/// Whether `text` holds a NUL or `other`. Looks at eight bytes at a time.
inline bool holds_nul_or(std::string_view text, char other) {
  constexpr std::uint64_t ones = 0x0101010101010101;
  const auto in_word_at = [&](std::size_t offset) {
    std::uint64_t word = 0;
    std::memcpy(&word, text.data() + offset, sizeof word);
    const std::uint64_t masked = word ^ (ones * static_cast<unsigned char>(other));
    return ((((word - ones) & ~word) | ((masked - ones) & ~masked)) & (ones << 7)) != 0;
  };
  if (text.size() < 8) {
    bool found = false;
    for (const char c : text) found |= c == '\0' || c == other;
    return found;
  }
  for (std::size_t offset = 0; offset + 8 < text.size(); offset += 8) {
    if (in_word_at(offset)) return true;
  }
  return in_word_at(text.size() - 8);
}

}  // namespace spry::builtins
