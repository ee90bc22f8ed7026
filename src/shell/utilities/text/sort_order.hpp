#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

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
};

/// Reads the value of -k.
std::optional<SortKey> parse_sort_key(std::string_view text);

/// The order of lines for sort in the C locale.
struct SortOrder {
  /// Gives the flags that stood alone to each key that has none. Call it once, before `compare`.
  void inherit(const SortKey& flags);

  /// Negative, zero or positive.
  int compare(std::string_view left, std::string_view right) const;

  std::vector<SortKey> keys;
  std::optional<char> separator;
  bool is_reversed = false;
  bool breaks_ties = true;  // By the whole line.
};

}  // namespace spry::utilities
