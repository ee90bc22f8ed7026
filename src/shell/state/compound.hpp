#pragma once

#include <cstdint>

#include "base/ref.hpp"

namespace spry::state {

/// What a variable holds in place of a scalar: an array, or the target of a nameref.
class Compound : public Counted {
 public:
  Compound() = default;
  Compound(const Compound&) = delete;
  virtual ~Compound() = default;

 private:
  friend class Variables;

  /// How many changes one subshell has had to record, because an enclosing one owns the array.
  struct Tally {
    std::uint32_t depth = 0;
    std::uint32_t changes = 0;
  };

  std::uint32_t owner_depth_ = 0;  // Of the subshell that made it, and may change it freely.
  Tally tally_;
};

}  // namespace spry::state
