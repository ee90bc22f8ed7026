#pragma once

#include <string_view>
#include <vector>

#include "base/arena.hpp"
#include "shell/pattern/glob_options.hpp"
#include "shell/state/state.hpp"

namespace spry::expand {

inline bool has_wildcard(std::string_view text) {
  bool found = false;
  for (const char c : text) found |= c == '*' || c == '?' || c == '[';
  return found;
}

/// Whether `pattern` has a wildcard or a group, so that nullglob and failglob apply to it.
bool is_pathname_pattern(std::string_view pattern, state::State& state);

/// Removes from `rest` what comes before a `separator` that is in no group, and that too, and says
/// whether there was one. A slash divides even when it is quoted or in brackets; a colon does not.
std::string_view take_piece(std::string_view& rest, char separator, pattern::GlobOptions options,
                            bool& has_separator);

/// Appends the paths that match, sorted. Returns an errno value if some may have been missed for
/// want of resources, and otherwise 0.
int expand_pathnames(std::string_view pattern, state::State& state, Arena& arena,
                     std::vector<std::string_view>& paths);

}  // namespace spry::expand
