#pragma once

#include <optional>
#include <string_view>

namespace spry::bench {

struct Unit {
  std::string_view symbol;
  /// It is `seconds / parts` of a second, so that decimal fractions convert exactly. 0 seconds for
  /// a unit of something else, which is known only so that it is not mixed with another.
  double seconds = 0;
  double parts = 1;

  bool is_time() const { return seconds > 0; }
  double in_seconds(double value) const { return value * seconds / parts; }
};

extern const Unit second_unit;

/// Null if `word` is none. All spellings of a unit give the same object.
const Unit* find_unit(std::string_view word);

/// A time that is written with its unit, such as "950 ms", "1,5s" or "1m30.5s".
struct Duration {
  std::string_view number;
  const Unit* unit = nullptr;
  /// The whole hours and minutes before the number, in its unit.
  double before = 0;
};

std::optional<Duration> split_duration(std::string_view text);

}  // namespace spry::bench
