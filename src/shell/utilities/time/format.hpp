#pragma once

#include <string_view>

#include "base/buffer.hpp"
#include "shell/utilities/time/zone.hpp"

namespace spry::utilities {

/// Appends `time` as GNU's strftime writes it in the C locale. False for a conversion that is not
/// known, or that depends on the locale unless `is_c_locale`.
bool append_time(Buffer& output, std::string_view format, const LocalTime& time, bool is_c_locale);

/// Whether the environment's locale names months and days, and lays out dates, as C does.
bool writes_times_as_c(Host& host);

}  // namespace spry::utilities
