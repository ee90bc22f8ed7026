#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace spry::calibrate {

using Words = std::vector<std::string>;

/// Splits at each `separator`.
Words words(const std::string& line, char separator = ' ');

Words operator+(Words first, const Words& second);

/// In double quotes, with every byte visible.
std::string shown(std::string_view text);
std::string shown(const Words& texts);

/// Throws std::system_error, with errno and `action`, unless `has_worked`.
void require(bool has_worked, const std::string& action);

}  // namespace spry::calibrate
