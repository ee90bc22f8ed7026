#pragma once

#include <cstdint>

/// awk, as mawk and gawk run it. A run has no effect until it has ended, so wherever the real
/// program would complain, or we cannot be sure what it would do, we `refuse`.
namespace spry::utilities::awk {

enum class Dialect : std::uint8_t {
  gawk,
  old_mawk,     // Has 32-bit integers and no intervals.
  middle_mawk,  // Still takes "0x10" and "inf" for numbers.
  new_mawk,
};

struct Refusal {
  const char* reason;
};

[[noreturn, gnu::cold, gnu::noinline]] inline void refuse(const char* reason) {
  throw Refusal{reason};
}

inline constexpr const char* unsupported_program = "unsupported awk program";
inline constexpr const char* run_time_error = "awk would report an error";
inline constexpr const char* disputed = "awks differ here";
inline constexpr const char* long_work = "long work";
inline constexpr const char* unknown_locale = "locale";

}  // namespace spry::utilities::awk
