#pragma once

#include "shell/exec/parts.hpp"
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
  Tracer& tracer;
  BuiltinHost& host;
  Running& running;
};

/// Runs simple commands.
class SimpleCommands : SimpleCommandsUses {
 public:
  explicit SimpleCommands(const SimpleCommandsUses& uses) : SimpleCommandsUses(uses) {}

  Flow run(const syntax::Simple& node, Mode mode);

 private:
  void classify(const syntax::Simple& node);
  Flow run_assignments(const syntax::Simple& node);
  Flow run_general(const syntax::Simple& node, Mode mode);
  bool expand_arguments(const syntax::Simple& node, Arguments& arguments);
  bool expand_declaration(const syntax::Simple& node, expand::Expander::FieldList& fields);
  Flow run_with_setting(const syntax::Simple& node, const Target& target, Arguments words,
                        Arguments arguments, Mode mode);
  bool assign_for_command(const syntax::Simple& node, bool temporarily, bool exports);
  Flow dispatch(const Target& target, Arguments arguments, Mode mode, const syntax::Simple& node);
  Flow run_builtin(const Target& target, Arguments arguments, Mode mode);
};

}  // namespace spry::exec
