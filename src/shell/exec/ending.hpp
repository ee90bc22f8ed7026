#pragma once

#include "shell/exec/parts.hpp"

namespace spry::exec {

/// Says so without allocating.
void report_out_of_memory(io::Table& io);

/// Ends a shell, or a subshell that has a process, with no further trap.
[[noreturn]] void end_process(state::State& state, io::Table& io, int wait_status);

/// Runs the traps that are still due when a shell ends, which may change the status.
void run_last_traps(state::State& state, io::Table& io, TrapRunner& traps);

}  // namespace spry::exec
