#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "shell/utilities/text/collator.hpp"

namespace spry::utilities {

/// Where a key starts or ends. Both numbers count from 1, and 0 means the end of the line or field.
struct KeyEdge {
  std::size_t field = 0;
  std::size_t byte = 0;
  bool skips_blanks = false;
};

/// A part of each line, and how to compare it.
struct SortKey {
  /// Takes one of the letters f, n, r and V.
  bool set_flag(char letter);
  bool has_flags() const {
    return start.skips_blanks || end.skips_blanks || folds_case || is_numeric || is_reversed ||
           is_version;
  }

  KeyEdge start = {1, 1};
  KeyEdge end;
  bool folds_case = false;
  bool is_numeric = false;
  bool is_reversed = false;
  bool is_version = false;
  std::size_t shortest_stem = 1;  // What a version keeps if it looks like nothing but suffixes.
};

/// Reads the value of -k.
std::optional<SortKey> parse_sort_key(std::string_view text);

/// The order of lines for sort.
struct SortOrder {
  /// Gives the flags that stood alone to each key that has none. Call it once, before `prepare`.
  void inherit(const SortKey& flags);

  /// How many texts stand for each line.
  std::size_t width() const { return keys.size() + 1; }

  /// Appends those texts: one for each key, and one for the whole.
  void prepare(std::string_view line, Collator& collator, Arena& arena,
               std::vector<std::string_view>& texts) const;

  /// Of two lines' prepared texts. Negative, zero or positive.
  int compare(const std::string_view* left, const std::string_view* right) const;

  std::vector<SortKey> keys;
  std::optional<char> separator;
  bool is_reversed = false;
  bool breaks_ties = true;  // By the whole line.
};

}  // namespace spry::utilities
