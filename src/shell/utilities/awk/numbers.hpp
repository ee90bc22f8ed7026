#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "shell/utilities/awk/dialect.hpp"

namespace spry::utilities::awk {

inline constexpr double largest_int = 2147483647;
inline constexpr double largest_exact = 9007199254740992;

/// Reads the unsigned decimal number that `text` starts with. Returns its length, or 0.
std::size_t scan_number(std::string_view text, double& number);

/// The value of as much of `text` as is a number.
double leading_number(std::string_view text, Dialect dialect);

/// The value of input that looks like a number.
std::optional<double> whole_number(std::string_view text, Dialect dialect);

/// Drops the fraction. Refuses a number outside 32 bits.
std::int32_t to_int(double number);

/// The double that glibc gives for a function whose true result is `precise`. It errs by under 0.56
/// of the last place, so it is the nearest one unless that is a close call, which we refuse.
double as_glibc_rounds(long double precise);

double power(double base, double exponent, Dialect dialect);

}  // namespace spry::utilities::awk
