#include "shell/syntax/keywords.hpp"

#include <array>

namespace spry::syntax {
namespace {

/// In the order of Keyword.
constexpr char spellings[][9] = {"",      "!",     "{",  "case",   "for",      "if",
                                 "until", "while", "[[", "coproc", "function", "select",
                                 "time",  "in",    "}",  "do",     "done",     "elif",
                                 "else",  "esac",  "fi", "then",   "]]"};

constexpr bool is_posix(std::size_t index) {
  const auto keyword = static_cast<Keyword>(index);
  return keyword < Keyword::open_test ||
         (keyword >= Keyword::in_word && keyword < Keyword::close_test);
}

constexpr std::size_t slot_count = 32;

constexpr std::size_t slot_of(std::string_view word) {
  const std::size_t first = static_cast<unsigned char>(word.front());
  const std::size_t last = static_cast<unsigned char>(word.back());
  return (first * 9 + last * 6 + word.size()) % slot_count;
}

constexpr auto slots = [] {
  std::array<std::uint8_t, slot_count> table{};
  for (std::size_t i = 1; i < std::size(spellings); ++i) {
    if (is_posix(i)) table[slot_of(spellings[i])] = static_cast<std::uint8_t>(i);
  }
  return table;
}();

constexpr bool slots_are_distinct() {
  for (std::size_t i = 1; i < std::size(spellings); ++i) {
    if (is_posix(i) && slots[slot_of(spellings[i])] != i) return false;
  }
  return true;
}
static_assert(slots_are_distinct());

}  // namespace

Keyword find_keyword(std::string_view word) {
  if (word.empty() || word.size() > longest_posix_keyword) return Keyword::none;
  const std::uint8_t index = slots[slot_of(word)];
  const char* candidate = spellings[index];
  // A fixed count of comparisons, since a loop's end would be mispredicted.
  const std::size_t last = word.size() - 1;
  const auto differs = [&](std::size_t i) { return word[i] ^ candidate[i]; };
  const int difference = differs(0) | differs((last + 2) / 4) | differs(last / 2) |
                         differs(last - (last + 2) / 4) | differs(last) | candidate[last + 1];
  return difference == 0 ? static_cast<Keyword>(index) : Keyword::none;
}

Keyword find_bash_keyword(std::string_view word) {
  using enum Keyword;
  switch (word.size()) {
    case 2: return word == "[[" ? open_test : word == "]]" ? close_test : none;
    case 4: return word == "time" ? time_word : none;
    case 6: return word == "select" ? select_word : word == "coproc" ? coproc_word : none;
    case 8: return word == "function" ? function_word : none;
    default: return none;
  }
}

std::string_view spelling(Keyword keyword) { return spellings[static_cast<std::size_t>(keyword)]; }

}  // namespace spry::syntax
