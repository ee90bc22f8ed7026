#pragma once

#include <cstdint>

#include "shell/exec/parts.hpp"

namespace spry::exec {

/// For bash's `time`: measures from when it is made.
class Stopwatch {
 public:
  /// Writes to standard error, as TIMEFORMAT says or, if `is_portable`, as POSIX does.
  void report(state::State& state, io::Table& io, bool is_portable) const;

  /// In microseconds, for the shell and the children that it has waited for.
  struct Times {
    std::int64_t real;
    std::int64_t user;
    std::int64_t system;
  };

 private:
  static Times now();

  Times start_ = now();
};

}  // namespace spry::exec
