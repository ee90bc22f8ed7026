#pragma once

#include <cstdint>

#include "shell/exec/parts.hpp"

namespace spry::exec {

struct PulseUses {
  state::State& state;
  io::Table& io;
  Subshells& subshells;
};

/// Notices long work without reading a clock.
class Pulse : PulseUses {
 public:
  explicit Pulse(const PulseUses& uses) : PulseUses(uses) {}

  /// Counts a loop turn or a call.
  void tick() {
    if (++ticks_ == 0) [[unlikely]]
      do_periodic_work();
  }

 private:
  void do_periodic_work();

  std::uint8_t ticks_ = 0;
};

}  // namespace spry::exec
