#pragma once

#include <bit>
#include <cstdint>

namespace spry::pattern {

/// All that a shell pattern's meaning depends on, apart from its text.
struct GlobOptions {
  bool operator==(const GlobOptions& other) const {
    return std::bit_cast<std::uint64_t>(*this) == std::bit_cast<std::uint64_t>(other);
  }

  bool utf8 = false;           // Match by characters. An invalid byte is one of its own.
  bool bash_brackets = false;  // [^a], [[:word:]], [[:ascii:]] and [[.hyphen.]].
  bool extended = false;       // ?( ), *( ), +( ), @( ) and !( ).
  bool ignore_case = false;
  std::uint32_t collation = 0;  // The number of the Collation that orders ranges; 0 for by code.
};

}  // namespace spry::pattern
