#pragma once

#include "base/function_ref.hpp"
#include "shell/exec/parts.hpp"
#include "shell/exec/subshells.hpp"

namespace spry::exec {

struct SubshellBodiesUses {
  state::State& state;
  io::Table& io;
  Subshells& subshells;
  Walker& walker;
  TrapRunner& traps;
  Exits& exits;
};

/// Runs commands in a subshell, from its start to its EXIT trap.
class SubshellBodies : SubshellBodiesUses {
 public:
  explicit SubshellBodies(const SubshellBodiesUses& uses) : SubshellBodiesUses(uses) {}

  /// The result has a pid if a process carries on the work, and otherwise the status.
  state::Process run(const syntax::Node& body, const SubshellSpec& spec, Mode mode);

  /// The same for any work that leaves its status in the state.
  state::Process run(const SubshellSpec& spec, FunctionRef<void()> work);

  /// What the first `run` does inside the subshell. `mode` must be a last one.
  void run_body(const syntax::Node& body, const SubshellSpec& spec, Mode mode);

 private:
  int run_level(Level& level, FunctionRef<void()> work);
};

}  // namespace spry::exec
