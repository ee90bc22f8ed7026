#pragma once

#include <span>

#include "shell/syntax/word.hpp"

namespace spry::syntax {

/// What expanding something can do. Each is false only where that is certain.
struct Effects {
  bool runs_commands : 1 = false;  // In a subshell, so they assign nothing here.
  bool may_assign : 1 = false;
  bool computes : 1 = false;   // It holds more than literals and plain parameters.
  bool may_split : 1 = false;  // It may give more or fewer fields than one.
};

/// The parts' own effects, and those of every operand and subscript inside them.
Effects effects_of(std::span<const Part> parts);

/// The same, with those of pathname and brace expansion.
Effects effects_of(const Word& word);

}  // namespace spry::syntax
