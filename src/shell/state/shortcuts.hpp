#pragma once

#include <string_view>

namespace spry::state {

/// The shortcuts that SPRY_DISABLE leaves on.
struct Shortcuts {
  bool vfork = true;
  bool subshell = true;
  bool pipeline = true;
  bool utilities = true;
  bool interpreter = true;
  bool nested = true;

  /// Turns off those in a comma-separated list. Returns the first unknown name, if any.
  std::string_view disable(std::string_view list);
};

}  // namespace spry::state
