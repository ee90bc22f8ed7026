#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace spry::regex {

class ByteSet {
 public:
  bool contains(char byte) const {
    const auto code = static_cast<unsigned char>(byte);
    return ((words_[code / 64] >> (code % 64)) & 1) != 0;
  }

  bool is_full() const { return (words_[0] & words_[1] & words_[2] & words_[3]) == ~Word{0}; }

  bool is_ascii() const { return (words_[2] | words_[3]) == 0; }

  bool overlaps(const ByteSet& other) const {
    Word shared = 0;
    for (int i = 0; i < 4; ++i) shared |= words_[i] & other.words_[i];
    return shared != 0;
  }

  void add(char byte) {
    const auto code = static_cast<unsigned char>(byte);
    words_[code / 64] |= Word{1} << (code % 64);
  }

  void add(const ByteSet& other) {
    for (int i = 0; i < 4; ++i) words_[i] |= other.words_[i];
  }

  void add_range(unsigned char first, unsigned char last) {
    for (unsigned code = first; code <= last; ++code) add(static_cast<char>(code));
  }

  /// Adds the other case of each ASCII letter.
  void fold_case() {
    constexpr Word capitals = Word{0x3FFFFFF} << ('A' - 64);
    words_[1] |= ((words_[1] & capitals) << 32) | ((words_[1] >> 32) & capitals);
  }

  ByteSet complement() const {
    ByteSet result;
    for (int i = 0; i < 4; ++i) result.words_[i] = ~words_[i];
    return result;
  }

 private:
  using Word = std::uint64_t;

  Word words_[4] = {};
};

/// The members in the C locale of a class such as "alpha".
std::optional<ByteSet> character_class(std::string_view name);

}  // namespace spry::regex
