#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace spry::state {

/// IFS, arranged for scanning.
class Separators {
 public:
  enum class Kind : std::uint8_t { none, white_space, delimiter };

  struct Match {
    Kind kind;
    std::size_t length;  // Of the character, whether or not it separates.
  };

  /// `text` must stay valid until the next call. Rare spaces are CR, VT and FF.
  void assign(std::string_view text, bool utf8, bool knows_rare_spaces);

  /// Whether one of those is white space here.
  bool has_rare_space() const { return has_rare_space_; }
  static bool is_common_space(char c) { return c == ' ' || c == '\t' || c == '\n'; }

  bool empty() const { return text_.empty(); }

  /// The first character, which joins "$*"; empty if there is none.
  std::string_view joiner() const;

  /// What the first character of `text`, which is not empty, is.
  Match match(std::string_view text) const {
    const auto byte = static_cast<unsigned char>(text[0]);
    if (byte >= 0x80 && utf8_) [[unlikely]]
      return match_wide(text);
    return {kinds_[byte], 1};
  }

  /// The length of the longest prefix of `text` that holds no separator.
  std::size_t span_of_field(std::string_view text) const {
    std::size_t length = 0;
    if (has_wide_) [[unlikely]]
      return span_of_wide_field(text);
    while (length < text.size() && kinds_[static_cast<unsigned char>(text[length])] == Kind::none) {
      ++length;
    }
    return length;
  }

  /// Whether an integer's text could hold a separator.
  bool splits_integers() const { return splits_integers_; }

 private:
  Match match_wide(std::string_view text) const;
  std::size_t span_of_wide_field(std::string_view text) const;

  std::array<Kind, 256> kinds_{};
  std::string_view text_;
  bool utf8_ = false;
  bool has_wide_ = false;
  bool has_rare_space_ = false;
  bool splits_integers_ = false;
};

}  // namespace spry::state
