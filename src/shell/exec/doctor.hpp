#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace spry::exec {

/// Carries out `spry --doctor` or `spry --calibrate`, and returns the exit status. Empty if `words`
/// start with neither. They are the shell's arguments after its name, each followed by a NUL.
std::optional<int> run_checkup(std::span<const std::string_view> words);

}  // namespace spry::exec
