#pragma once

// If a substitution ends by calling a function, and no trap is set by then, bash decides to run
// that function's last program in the substitution's place. Traps that the function sets never run.

#include "shell/exec/parts.hpp"

namespace spry::exec {

/// Call before `call` runs a function's `body`.
void follow_final_call(state::State& state, const syntax::Simple& call, const syntax::Node& body);

bool is_final_program(const state::State& state, const syntax::Simple& command);

}  // namespace spry::exec
