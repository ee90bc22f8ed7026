#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string_view>

#include "base/arena.hpp"
#include "base/name_table.hpp"
#include "shell/arith/program.hpp"
#include "shell/state/variables.hpp"

namespace spry::expand {

/// Gives the compiler variables that last as long as `Owner`, which has an arena and pins.
template <typename Owner>
class PinningResolver final : public arith::Resolver {
 public:
  PinningResolver(state::Variables& variables, Owner& owner)
      : variables_(variables), owner_(owner) {}

  void* resolve(std::string_view name) override { return &variables_.pinned(name, owner_); }

 private:
  state::Variables& variables_;
  Owner& owner_;
};

/// Arithmetic that was met as text more than once: a variable's value, or an argument of `let`.
class ExpressionCache {
 public:
  struct Entry {
    Arena arena;
    Pins pins;
    arith::Program program;
    std::uint32_t last_hash = 0;
    bool is_running = false;  // Then it may be neither run nor replaced.
  };

  /// Null for a text that is not worth keeping yet, or whose entry is running.
  Entry* find(std::string_view text, state::Variables& variables);

 private:
  std::unique_ptr<std::array<Entry, 64>> entries_;
};

}  // namespace spry::expand
