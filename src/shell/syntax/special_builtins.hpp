#pragma once

#include <string_view>

namespace spry::syntax {

/// POSIX's list, with dash's `local` and bash's `source`. It is here since the parser refuses a
/// function of such a name.
constexpr bool is_special_builtin(std::string_view name) {
  constexpr char names[][9] = {".",     ":",      "break", "continue", "eval",   "exec",
                               "exit",  "export", "local", "readonly", "return", "set",
                               "shift", "source", "times", "trap",     "unset"};
  for (const char* special : names) {
    if (name == special) return true;
  }
  return false;
}

}  // namespace spry::syntax
