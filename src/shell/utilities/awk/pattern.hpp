#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "shell/pattern/regex/regex.hpp"
#include "shell/utilities/awk/dialect.hpp"

namespace spry::utilities::awk {

struct Pattern : Counted {
  std::size_t footprint() const { return regex->footprint(); }

  Ref<regex::Regex> regex;
  mutable std::optional<bool> may_stop_mawk_early;  // Worked out on first need.
  bool is_ascii = true;
  bool has_assertion = false;  // Such as ^, which means different things in a separator.
};

/// Compiles a regular expression as the dialect reads it, or finds it among the recent ones.
Ref<Pattern> compile_pattern(std::string_view source, Dialect dialect);

}  // namespace spry::utilities::awk
