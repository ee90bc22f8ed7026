#pragma once

#include "calibrate/harness/checker.hpp"

namespace spry::calibrate {

/// Forms whose refusal would have avoided every difference, at the cost of few other calls.
utilities::Forms blame(const Findings& findings);

}  // namespace spry::calibrate
