#pragma once

#include "shell/exec/parts.hpp"

namespace spry::exec {

/// Evaluates the expression of `[[ ]]`, and leaves the status in the state. Temporaries go in the
/// expander's arena.
Flow run_test_command(const syntax::Test& test, expand::Expander& expander, io::Table& io,
                      Tracer& tracer);

}  // namespace spry::exec
