#include "shell/builtins/test_reader.hpp"

namespace spry::builtins {
namespace {

constexpr unsigned pair_of(char a, char b) {
  return static_cast<unsigned>(static_cast<unsigned char>(a)) << 8U | static_cast<unsigned char>(b);
}

constexpr std::uint64_t letter_bit(char letter) { return std::uint64_t{1} << (letter - 'A'); }

}  // namespace

Comparison binary_operator(std::string_view word) {
  if (word.size() == 3 && word[0] == '-') {
    switch (pair_of(word[1], word[2])) {
      case pair_of('e', 'q'): return Comparison::equal;
      case pair_of('n', 'e'): return Comparison::not_equal;
      case pair_of('l', 't'): return Comparison::less;
      case pair_of('l', 'e'): return Comparison::less_or_equal;
      case pair_of('g', 't'): return Comparison::greater;
      case pair_of('g', 'e'): return Comparison::greater_or_equal;
      case pair_of('n', 't'): return Comparison::newer;
      case pair_of('o', 't'): return Comparison::older;
      case pair_of('e', 'f'): return Comparison::same_file;
      default: return no_comparison;
    }
  }
  if (same_text(word, "=")) return Comparison::matches;
  if (same_text(word, "!=")) return Comparison::differs;
  if (same_text(word, "<")) return Comparison::sorts_before;
  return same_text(word, ">") ? Comparison::sorts_after : no_comparison;
}

bool is_unary_operator(std::string_view word) {
  constexpr std::uint64_t letters = [] {
    std::uint64_t bits = 0;
    for (const char letter : std::string_view("bcdefghknprstuwxzGLOS")) bits |= letter_bit(letter);
    return bits;
  }();
  return word.size() == 2 && word[0] == '-' && is_letter(word[1]) &&
         (letters & letter_bit(word[1])) != 0;
}

}  // namespace spry::builtins
