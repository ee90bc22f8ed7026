#pragma once

#include <string>
#include <string_view>

#include "shell/io/table.hpp"
#include "shell/state/state.hpp"

namespace spry::builtins {

/// The first readable file of that name along PATH; empty if there is none.
std::string find_script(state::State& state, io::Table& io, std::string_view name);

}  // namespace spry::builtins
