#pragma once

#include <string>
#include <string_view>

namespace spry::sys {

/// The path of the running program, with no link in it; empty if /proc does not say.
std::string own_program();

/// The path of a file in the same folder; likewise.
std::string beside_own_program(std::string_view name);

}  // namespace spry::sys
