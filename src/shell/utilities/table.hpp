#pragma once

#include <span>
#include <string_view>

#include "shell/utilities/host.hpp"

namespace spry::utilities {

/// Those of list.hpp.
std::span<const Utility> all_utilities();

/// The utility that could stand in for a program of this name, or null.
const Utility* find_utility(std::string_view base_name);

/// Runs `utility` as a program of that model would run, up to the closing of its output.
Outcome imitate(const Utility& utility, const Model& model, Host& host, Arguments arguments);

}  // namespace spry::utilities
