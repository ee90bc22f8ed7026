#pragma once

#include <string_view>

#include "shell/io/table.hpp"
#include "shell/state/state.hpp"

namespace spry::exec {

/// Does the work of `=~`, BASH_REMATCH included. Gives 0 for a match, 1 for none, and 2 for a
/// pattern that is invalid or past a limit. `text` must not be a part of BASH_REMATCH.
int match_regex(state::State& state, io::Table& io, std::string_view text,
                std::string_view pattern);

}  // namespace spry::exec
