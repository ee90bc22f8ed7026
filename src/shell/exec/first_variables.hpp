#pragma once

#include "shell/exec/parts.hpp"

namespace spry::exec {

/// Sets the variables that a new shell starts with, beside those that it has inherited.
void set_first_variables(state::State& state, io::Table& io);

}  // namespace spry::exec
