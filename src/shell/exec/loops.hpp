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
  Tracer& tracer;
  Pulse& pulse;
};

/// Runs loops.
class LoopRunner : LoopRunnerUses {
 public:
  explicit LoopRunner(const LoopRunnerUses& uses) : LoopRunnerUses(uses) {}

  Flow run(const syntax::Loop& node, Mode mode);
  Flow run(const syntax::ForLoop& node, Mode mode);

 private:
  bool goes_on(Flow& flow);
  bool takes_jump(Flow& flow);
};

}  // namespace spry::exec
