#pragma once

#include <cstdint>

#include "shell/exec/parts.hpp"

namespace spry::exec {

/// How deep functions, dot scripts, evals and trap actions may nest, all counted together.
constexpr std::uint32_t deepest_call = 10000;

struct CallsUses {
  state::State& state;
  io::Table& io;
  expand::Expander& expander;
  Walker& walker;
  TrapRunner& traps;
  Pulse& pulse;
};

/// Defines and calls functions.
class Calls : CallsUses {
 public:
  explicit Calls(const CallsUses& uses) : CallsUses(uses) {}

  Flow define(const syntax::FunctionDefinition& node);
  Flow call(const state::Command& command, Arguments arguments, Mode mode);

  /// Call before any kind of call. False, after a report, if it would be too deep.
  bool may_go_deeper();

 private:
  Flow run_under_traps(const state::Function& function, bool is_traced, Mode mode);
  bool is_within_funcnest(std::string_view name);
  [[gnu::cold]] void remember_programs(const syntax::Node& body);
};

}  // namespace spry::exec
