#pragma once

#include "shell/utilities/time/zone.hpp"

namespace spry::utilities {

/// Applies a rule in POSIX's form, such as "CET-1CEST,M3.5.0,M10.5.0/3". Empty if it is malformed,
/// or does not give the days of summer time by month and week.
std::optional<ZoneTime> time_by_rule(std::string_view rule, std::int64_t moment);

}  // namespace spry::utilities
