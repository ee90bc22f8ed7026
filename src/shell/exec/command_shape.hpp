#pragma once

#include <cstdint>

#include "shell/exec/parts.hpp"

namespace spry::exec {

/// Which path a simple command takes.
enum class CommandShape : std::uint8_t {
  unknown,
  assignments,  // And nothing else.
  number,       // Only name=$((expression)).
  test,         // A form of `test` or `[` that has a shortcut.
  named,        // Its name is a constant without a slash.
  bare,         // The same, without assignments or redirections, and not `command` or `builtin`.
  declaration,  // A later word looks like an assignment.
  locals,       // A form of `local` that has a shortcut.
  general,
};

inline CommandShape shape_of(const syntax::Simple& node) {
  return static_cast<CommandShape>(node.shape);
}

/// Gives the node its shape, and its command if it has a constant name.
void classify(expand::Expander& expander, const syntax::Simple& node);

}  // namespace spry::exec
