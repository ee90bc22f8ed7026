#pragma once

#include <ctime>
#include <string>
#include <string_view>

#include "shell/state/variables.hpp"

namespace spry::builtins {

/// What glibc's strftime gives in the C locale, in the zone that the exported TZ names.
std::string format_time(state::Variables& variables, std::string_view format, std::time_t time);

}  // namespace spry::builtins
