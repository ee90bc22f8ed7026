#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "shell/exec/parts.hpp"
#include "shell/exec/targets.hpp"
#include "shell/state/scopes.hpp"

namespace spry::exec {

/// The assignments before a command's name. Those that are temporary end with this object.
class Prefixes {
 public:
  Prefixes(expand::Expander& expander, Tracer& tracer) : expander_(expander), tracer_(tracer) {}

  /// `arguments` are the command's, if it has any. False after an error that stops the command.
  bool assign(std::span<const syntax::Assignment> assignments, const Target& target,
              Arguments arguments);

  /// bash expands them before the redirections, which yet must not see them. So call these around
  /// `assign`, and `repeat` after the redirections.
  void rehearse() { rehearses_ = true; }
  void withdraw();
  void repeat();

  /// Leaves them as they are, for the EXIT trap.
  void keep() {
    if (scope_) scope_->abandon();
    if (temporaries_) temporaries_->abandon();
  }

 private:
  bool assign_apart(const syntax::Assignment& assignment);

  expand::Expander& expander_;
  Tracer& tracer_;
  std::optional<state::VariableScope> scope_;
  std::optional<state::TemporaryScope> temporaries_;
  bool rehearses_ = false;
  std::vector<std::pair<const syntax::Assignment*, std::string_view>> rehearsed_;
};

/// For bash's `set -k`: the command with every word that looks like an assignment taken as one.
const syntax::Simple& with_all_assignments_first(const syntax::Simple& node, Arena& arena);

}  // namespace spry::exec
