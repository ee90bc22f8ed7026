#pragma once

#include <cstdint>
#include <ctime>

namespace spry::sys {

/// On a clock that never goes back.
inline std::int64_t microseconds_now() {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  return std::int64_t{time.tv_sec} * 1'000'000 + time.tv_nsec / 1000;
}

}  // namespace spry::sys
