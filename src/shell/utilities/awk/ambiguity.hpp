#pragma once

#include "shell/pattern/regex/regex.hpp"

namespace spry::utilities::awk {

/// mawk stops searching when it finds the same match by a second path, though a longer or an
/// earlier one may remain. This is false if that cannot happen, whatever the text.
bool may_stop_mawk_early(const regex::Regex& regex);

}  // namespace spry::utilities::awk
