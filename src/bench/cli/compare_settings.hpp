#pragma once

#include "bench/cli/commands.hpp"
#include "bench/running/referee.hpp"

// What the options of `compare` mean. Each function throws Failure at a mistake.

namespace spry::bench {

Lineup lineup_of(const CompareOptions& options);
Schedule schedule_of(const CompareOptions& options);
Tolerance tolerance_of(const CompareOptions& options);
OutputPaths all_output_paths(const CompareOptions& options);

/// Gives the report its unit and order.
Look choose_look(const CompareOptions& options, Report& report);

}  // namespace spry::bench
