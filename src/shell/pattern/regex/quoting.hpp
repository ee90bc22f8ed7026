#pragma once

#include <string_view>

#include "base/buffer.hpp"

namespace spry::regex {

/// Appends `text` to an extended expression so that it stands for itself, as bash does for the
/// quoted parts after `=~`. `so_far` is the expression up to here, and may lie in `pattern`.
void append_quoted(Buffer& pattern, std::string_view text, std::string_view so_far);

}  // namespace spry::regex
