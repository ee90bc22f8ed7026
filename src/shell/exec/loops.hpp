#pragma once

#include "shell/exec/parts.hpp"

namespace spry::exec {

struct LoopRunnerUses {
  state::State& state;
  io::Table& io;
  Arena& arena;
  expand::Expander& expander;
  Walker& walker;
  TrapRunner& traps;
  Conditions& conditions;
  Running& running;
  Pulse& pulse;
};

/// Runs loops.
class LoopRunner : LoopRunnerUses {
 public:
  explicit LoopRunner(const LoopRunnerUses& uses) : LoopRunnerUses(uses) {}

  Flow run(const syntax::Loop& node, Mode mode);
  Flow run(const syntax::ForLoop& node, Mode mode);
  Flow run(const syntax::ArithmeticLoop& node, Mode mode);
  [[gnu::cold]] Flow run_select(const syntax::ForLoop& node, Mode mode);

 private:
  struct Turns;

  bool expand_items(const syntax::ForLoop& node, expand::Fields& items, Flow& flow);
  bool assign_item(state::Variable& variable, std::string_view item, Flow& flow);
  bool goes_on(Turns& turns, Flow& flow);
  bool takes_jump(Flow& flow);
};

}  // namespace spry::exec
