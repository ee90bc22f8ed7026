#pragma once

#include <cstdint>
#include <string_view>

#include "shell/state/variable.hpp"

namespace spry::state {

/// Gives bash's special variables their values when they are read. `which` is the number that was
/// given to Variables::make_computed.
class Computer {
 public:
  virtual ~Computer() = default;

  virtual void compute(std::uint8_t which, Value& result) = 0;

  /// `array` is null or what the last call left there. Leave it null for one that is unset.
  virtual void fill(std::uint8_t which, Ref<Compound>& array) = 0;

  /// Acts on an assignment. False if the variable is to become an ordinary one, and take it.
  virtual bool take(std::uint8_t which, std::string_view subscript, std::string_view text) = 0;

  /// POSIXLY_CORRECT has been set or unset.
  virtual void set_posix_mode(bool on) = 0;
};

}  // namespace spry::state
