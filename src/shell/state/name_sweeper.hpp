#pragma once

#include <cstddef>

#include "shell/state/state.hpp"

namespace spry::state {

/// Frees the slots of variables and commands that mean nothing any more. Whatever repeats without
/// bound, a loop or the reader of a script, makes one and calls `turn` between its commands.
///
/// It frees only slots made in its own lifetime. The commands that made them have ended, and those
/// that enclose the loop have not run since, so only a pin can still refer to one.
class NameSweeper {
 public:
  explicit NameSweeper(State& state)
      : variables_(state.variables.slots()),
        commands_(state.commands.slots()),
        limit_(variables_ + commands_ + least_garbage) {}

  void turn(State& state) {
    if (state.variables.slots() + state.commands.slots() > limit_) [[unlikely]]
      sweep(state);
  }

 private:
  static constexpr std::size_t least_garbage = 256;

  /// Waits for as many new names as the next sweep must look at in vain.
  [[gnu::cold, gnu::noinline]] void sweep(State& state) {
    state.variables.sweep(variables_);
    state.commands.sweep(commands_);
    const std::size_t slots = state.variables.slots() + state.commands.slots();
    limit_ = slots + (slots - variables_ - commands_) + least_garbage +
             (state.variables.cost_of_sweep() + state.commands.cost_of_sweep()) / 4;
  }

  std::size_t variables_;
  std::size_t commands_;
  std::size_t limit_;
};

}  // namespace spry::state
