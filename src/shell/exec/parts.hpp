#pragma once

#include "base/arena.hpp"
#include "shell/exec/mode.hpp"
#include "shell/expand/expander.hpp"
#include "shell/io/report.hpp"
#include "shell/io/table.hpp"
#include "shell/state/state.hpp"
#include "shell/syntax/tree.hpp"

namespace spry::exec {

// The parts of the evaluator. They call each other, as the grammar does. Each names all that it
// may touch in a struct of references, which Shell fills in.
class BuiltinHost;
class Calls;
class Conditions;
class Exits;
class LoopRunner;
class Pipelines;
class Programs;
class Pulse;
class Redirector;
class Scripts;
class SimpleCommands;
class SubshellBodies;
class Subshells;
class Substitutions;
class Tracer;
class TrapRunner;
class Walker;

/// A function that returns one leaves the exit status in the state.
using state::Flow;

using Arguments = std::span<const std::string_view>;

inline std::span<char* const> entries_of(char* const* environment) {
  std::size_t count = 0;
  while (environment[count] != nullptr) ++count;
  return {environment, count};
}

/// Reports an error that ends a script.
[[gnu::cold]] inline Flow fail(state::State& state, io::Table& io, io::Pieces pieces) {
  io::report(state, io, pieces);
  state.status = state::status_error;
  return Flow::error;
}

inline bool is_dry_run(const state::State& state) {
  return state.options.has(state::Option::noexec) && !state.options.has(state::Option::interactive);
}

/// Whether `set -e` is in force.
inline bool exits_on_failure(const state::State& state) {
  return state.options.has(state::Option::errexit) && !state.is_in_tested_text;
}

/// What surrounds the commands of a trap, and in bash those of any text.
inline Mode mode_of_text(const state::State& state) {
  return state.texts.is_substitution && state.is_in_tested_substitution ? Mode::condition()
                                                                        : Mode();
}

/// Whether it is all that a stage or a job runs, in bash's dialect.
inline bool is_whole_stage(const state::State& state, const syntax::Node& node) {
  return state.whole_stage == &node && node.braces == 0;
}

/// Whether the shell is on its way out.
inline bool is_ending(const state::State& state, Flow flow) {
  return flow == Flow::exit ||
         (flow == Flow::error && !state.options.has(state::Option::interactive));
}

/// Whether an EXIT trap that is yet to run must see the variables as they are.
inline bool keeps_locals(const state::State& state, Flow flow) {
  return is_ending(state, flow) && !state.rules->exit_trap_runs_in_place;
}

/// Whether a trap could still run after the present command, which thus cannot replace the shell.
inline bool has_traps(const state::State& state) {
  return state.traps.any_active() || state.command_traps.any_armed();
}

}  // namespace spry::exec
