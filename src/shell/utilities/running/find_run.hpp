#pragma once

#include <string_view>

#include "shell/utilities/running/find_expression.hpp"

namespace spry::utilities::finding {

/// Applies the expression to every file, and gives the status. Call it within Host::commit.
int carry_out(Host& host, std::string_view program, Search& search);

}  // namespace spry::utilities::finding
