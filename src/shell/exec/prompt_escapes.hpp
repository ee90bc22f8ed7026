#pragma once

#include <string>
#include <string_view>

#include "shell/state/state.hpp"

namespace spry::exec {

/// Replaces the backslash escapes of a bash prompt. What they give is quoted for the expansion
/// that follows, so that a directory's name stays text.
std::string decode_prompt(state::State& state, std::string_view text);

}  // namespace spry::exec
