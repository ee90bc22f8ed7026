#pragma once

#include <string_view>
#include <vector>

#include "base/arena.hpp"
#include "shell/pattern/glob_options.hpp"

namespace spry::expand {

/// Removes the paths that a pattern in `list` matches, as for GLOBIGNORE, and any `.` or `..`.
void drop_ignored_paths(std::vector<std::string_view>& paths, std::string_view list,
                        pattern::GlobOptions options, Arena& arena);

}  // namespace spry::expand
