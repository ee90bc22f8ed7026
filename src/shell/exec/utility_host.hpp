#pragma once

#include <optional>

#include "shell/exec/programs.hpp"

namespace spry::exec {

/// A program that has been found, and the parts of the shell that running it needs.
struct UtilityCall {
  const Program& program;
  const state::Location& location;
  state::State& state;
  io::Table& io;
  Programs& programs;
  Subshells& subshells;
  bool is_job;  // It must first fork, so that the shell goes on.
};

/// Runs the program in-process if we have a utility that does exactly what it would.
/// Empty, with nothing done, if the real one must run.
std::optional<int> try_utility(const UtilityCall& call);

/// Tells the profiler, which must be on, of a program that is about to start, and why it must.
[[gnu::cold]] void announce_program(const Program& program, state::State& state, bool is_exec);

}  // namespace spry::exec
