#pragma once

#include <string_view>

#include "shell/expand/expander.hpp"

/// The variables and descriptors of bash's coprocess. As there, only the newest is looked after.
namespace spry::expand {

/// Sets NAME and NAME_PID from the state's `coprocess`. A failure is reported.
void publish_coprocess(Expander& expander);

/// Call when the script closes a descriptor.
void note_closed(state::State& state, int descriptor);

/// If it has ended, closes its descriptors and unsets its variables.
void retire_coprocess(state::State& state, io::Table& io);

}  // namespace spry::expand
