#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace spry::utilities::xargs {

struct Item {
  std::string text;
  bool ends_line = false;  // As -L counts them.
};

using Items = std::vector<Item>;

// Each is empty if xargs would complain of the input, or if its releases disagree about it.

/// For -0 and -d.
std::optional<Items> split_at(std::string_view input, char delimiter);

/// With quotes and backslashes. Under -I, blanks do not separate.
std::optional<Items> split_quoted(std::string_view input, bool blanks_separate);

}  // namespace spry::utilities::xargs
