#pragma once

#include "shell/exec/parts.hpp"
#include "shell/exec/programs.hpp"
#include "shell/exec/targets.hpp"

namespace spry::exec {

struct SimpleCommandsUses {
  state::State& state;
  io::Table& io;
  Arena& arena;
  expand::Expander& expander;
  Subshells& subshells;
  Programs& programs;
  Calls& calls;
  TrapRunner& traps;
  Redirector& redirector;
  SubshellBodies& bodies;
  Tracer& tracer;
  BuiltinHost& host;
  Running& running;
  Exits& exits;
};

/// Runs simple commands.
class SimpleCommands : SimpleCommandsUses {
 public:
  explicit SimpleCommands(const SimpleCommandsUses& uses) : SimpleCommandsUses(uses) {}

  Flow run(const syntax::Simple& node, Mode mode);

 private:
  bool takes_test_shortcut(const syntax::Simple& node);
  Flow run_recorded(const syntax::Simple& node, Mode mode);
  Flow run_assignments(const syntax::Simple& node, Mode mode);
  Flow run_number(const syntax::Simple& node, Mode mode);
  Flow run_arithmetic(const syntax::Simple& node, Mode mode);
  Flow run_locals(const syntax::Simple& node, Mode mode);
  Flow run_bare(const syntax::Simple& node, Mode mode);
  Flow call_function(const state::Command& command, Arguments arguments, Mode mode,
                     const syntax::Simple& node);
  Flow run_general(const syntax::Simple& node, Mode mode);
  Flow run_with_setting(const syntax::Simple& node, const Target& target, Arguments words,
                        Arguments arguments, Mode mode);
  bool try_not_found_handler(const Program& program);
  Flow dispatch(const Target& target, Arguments arguments, Mode mode, const syntax::Simple& node);
  Flow run_builtin(const Target& target, Arguments arguments, Mode mode,
                   const syntax::Simple& node);
};

}  // namespace spry::exec
