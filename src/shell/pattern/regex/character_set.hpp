#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "shell/pattern/regex/byte_set.hpp"

namespace spry::regex {

/// A set of UTF-8 characters.
struct CharacterSet {
  /// The length of the member that `text` starts with; 0 if there is none. An invalid byte is
  /// never one.
  std::size_t length_at(std::string_view text) const;

  ByteSet ascii;  // Already negated and folded. The rest describe the members beyond it.
  std::vector<std::pair<char32_t, char32_t>> ranges;
  std::vector<std::string> classes;
  bool is_negated = false;
  bool ignores_case = false;
};

}  // namespace spry::regex
