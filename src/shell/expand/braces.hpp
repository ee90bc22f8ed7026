#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "base/arena.hpp"
#include "shell/expand/brace_sequence.hpp"
#include "shell/syntax/tree.hpp"

namespace spry::expand {

/// The words that brace expansion makes of one word, one at a time.
class BraceExpansion {
 public:
  static constexpr std::uint64_t most_words = 50'000'000;
  static constexpr std::string_view refusal = "a brace expansion gives more than 50000000 words";

  /// The texts of the words go in `arena`.
  BraceExpansion(const syntax::Word& word, Arena& arena);

  /// Ask before `next`.
  bool is_too_large() const { return row_.words > most_words; }

  bool changes_word() const {
    return std::ranges::any_of(row_.items, [](const Item& item) { return item.text.empty(); });
  }

  /// Valid until the next call; null after the last. Words without parts are passed over.
  const syntax::Word* next();

 private:
  struct Item;

  /// Items that follow one another.
  struct Row {
    std::span<Item> items;
    std::uint64_t words = 1;  // Or any number above `most_words`.
  };

  /// Plain text, a sequence, or a list of rows.
  struct Item {
    std::string_view text{};
    BraceSequence sequence{};
    std::span<const Row> rows{};
    std::uint64_t choices = 1;
    std::uint64_t chosen = 0;
  };

  Row parse_row(std::string_view text);
  Item parse_braces(std::string_view text);
  static bool advance(const Row& row);

  void write(const Row& row);
  void write_text(std::string_view text);
  void end_literal(bool ends_word);

  const syntax::Word& original_;
  Arena& arena_;
  std::string_view outline_;             // The unquoted literals, with a NUL for each other part.
  const syntax::Part** parts_by_place_;  // For each of those NULs.
  Row row_;
  bool is_finished_ = false;

  Buffer literal_;  // Unquoted text that is in no part yet.
  std::vector<syntax::Part> parts_;
  syntax::Word word_;
};

}  // namespace spry::expand
