#pragma once

#include <string>

#include "shell/exec/utility_host.hpp"
#include "shell/utilities/host.hpp"

namespace spry::exec {

/// For SPRY_VERIFY: runs the utility with no effect and then the real program, appends the verdict
/// to `log`, and passes on the real result. Declines if there is nothing to compare.
[[gnu::cold]] utilities::Outcome verify(const utilities::Utility& utility,
                                        const utilities::Model& model, utilities::Host& host,
                                        const UtilityCall& call, const std::string& log);

}  // namespace spry::exec
