#pragma once

// If a substitution ends by calling a function, and no trap is set by then, bash decides to run
// that function's last program in the substitution's place. Traps that the function sets never run.

#include "shell/exec/parts.hpp"

namespace spry::exec {

bool is_last_of(const state::FinalBody& body, const syntax::Simple& command);

inline bool ends_final_body(const state::State& state, const syntax::Simple& command) {
  const state::FinalBody& body = state.final_body;
  return body.commands != nullptr && body.call_depth == state.call_depth &&
         is_last_of(body, command);
}

/// For the call of a function with this `body`, by a command that ends the present final body.
state::FinalBody final_body_of_call(const state::State& state, const syntax::Node& body);

}  // namespace spry::exec
