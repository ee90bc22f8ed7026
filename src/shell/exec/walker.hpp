#pragma once

#include "shell/exec/parts.hpp"

namespace spry::exec {

struct WalkerUses {
  state::State& state;
  io::Table& io;
  Arena& arena;
  expand::Expander& expander;
  SimpleCommands& simple;
  LoopRunner& loops;
  Calls& calls;
  TrapRunner& traps;
  Redirector& redirector;
  SubshellBodies& bodies;
  Pipelines& pipelines;
  Conditions& conditions;
  Exits& exits;
};

/// Runs a tree: the lists and conditionals itself, and the rest through the other parts.
class Walker : WalkerUses {
 public:
  explicit Walker(const WalkerUses& uses) : WalkerUses(uses) {}

  Flow run(const syntax::Node& node, Mode mode);

  enum class Undo : std::uint8_t { afterwards, never };
  Flow run_redirected(const syntax::Redirected& node, Mode mode, Undo undo = Undo::afterwards);

 private:
  Flow run_compound(const syntax::Node& node, Mode mode);
  Flow run_sequence(const syntax::Sequence& node, Mode mode);
  Flow run_and_or(const syntax::AndOr& node, Mode mode);
  Flow run_conditional(const syntax::Conditional& node, Mode mode);
  Flow run_case(const syntax::CaseClause& node, Mode mode);
  bool find_case_item(const syntax::CaseClause& node, std::string_view& subject,
                      std::size_t& index);
  Flow run_case_items(const syntax::CaseClause& node, std::string_view subject, std::size_t index,
                      Mode mode);
  [[gnu::cold]] Flow run_timed(const syntax::Timed& node, Mode mode);
  Flow run_and_report(const syntax::Node& body, Mode mode, bool is_portable);

  const syntax::Timed* timed_parentheses_ = nullptr;
};

}  // namespace spry::exec
