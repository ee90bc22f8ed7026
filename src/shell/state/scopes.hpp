#pragma once

#include <cstddef>
#include <cstdint>

#include "shell/state/variables.hpp"

namespace spry::state {

/// Ends what Variables::assign_temporarily has done in its lifetime. Locals that the command has
/// made meanwhile stay.
class TemporaryScope {
 public:
  explicit TemporaryScope(Variables& variables)
      : variables_(variables), scope_(variables.open_scope()) {}
  TemporaryScope(const TemporaryScope&) = delete;
  TemporaryScope& operator=(const TemporaryScope&) = delete;
  ~TemporaryScope() { variables_.close_temporaries(scope_); }

  /// Leaves the variables as they are, until an enclosing scope or subshell ends.
  void abandon() { scope_ = SIZE_MAX; }

 private:
  Variables& variables_;
  std::size_t scope_;
};

/// While it lives, the variable is the global one, whatever locals hide that: for `declare -g`.
class GlobalView {
 public:
  GlobalView(Variables& variables, Variable& variable)
      : variables_(variables), variable_(variable), position_(variables.global_position(variable)) {
    if (position_ != 0) variables_.exchange_with_hidden(variable_, position_);
  }
  GlobalView(const GlobalView&) = delete;
  GlobalView& operator=(const GlobalView&) = delete;
  ~GlobalView() {
    if (position_ != 0) variables_.exchange_with_hidden(variable_, position_);
  }

 private:
  Variables& variables_;
  Variable& variable_;
  std::uint32_t position_;
};

}  // namespace spry::state
