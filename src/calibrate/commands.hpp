#pragma once

#include "calibrate/harness/support.hpp"

// What spry-calibrate can do. Each returns the exit status.
namespace spry::calibrate {

/// Checks the programs in PATH, and saves the result for this user or for all.
int calibrate(bool for_system);

/// The differential tests, of the named utilities or of all. A difference from a release that we do
/// not know is only shown, since the shell runs that for real, unless all `must_be_known`.
int test(const Words& names, bool must_be_known);

}  // namespace spry::calibrate
