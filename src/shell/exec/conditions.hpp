#pragma once

#include <cstdint>

#include "shell/exec/parts.hpp"

namespace spry::exec {

struct ConditionsUses {
  state::State& state;
  io::Table& io;
  Arena& arena;
  expand::Expander& expander;
  TrapRunner& traps;
  Tracer& tracer;
  Running& running;
};

/// Runs bash's `(( ))` and `[[ ]]`, and the heads of its compound commands.
class Conditions : ConditionsUses {
 public:
  explicit Conditions(const ConditionsUses& uses) : ConditionsUses(uses) {}

  Flow run(const syntax::ArithmeticCommand& node);
  Flow run(const syntax::TestCommand& node, Mode mode);

  /// One of the three parts of `for (( ))`. False after an error, or if a trap has stopped it;
  /// then `flow` says how to go on.
  bool evaluate(const syntax::Node& command, const syntax::Expression& expression,
                std::int64_t& result, Flow& flow);

  /// Traces the head of `for`, `select` or `case`, and does as TrapRunner::announce.
  bool announce(const syntax::Node& command, Flow& flow);

  /// Substitutions in a compound command's own words are not tested, even if it is.
  void begin_head() { running.mode = {}; }
};

}  // namespace spry::exec
