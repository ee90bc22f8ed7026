#pragma once

#include <span>
#include <string_view>

#include "shell/io/table.hpp"
#include "shell/state/state.hpp"

namespace spry::exec {

/// Removes `--profile FILE` from the front of the shell's arguments. Null if it is not there.
const char* take_profile_option(std::span<const std::string_view>& words);

/// Acts on that option, SPRY_PROFILE and SPRY_VERIFY. `command` is the operand of -c, if any.
/// False, after a report, if one of their files cannot be written.
bool start_observers(state::State& state, io::Table& io, const char* profile_option,
                     std::string_view command);

/// Whether a new shell would find SPRY_PROFILE and SPRY_VERIFY as this process did.
bool has_same_observers(state::State& state);

/// Makes their paths absolute, for shells that will start in other directories.
void fix_observers_paths(state::State& state);

}  // namespace spry::exec
