#pragma once

#include <cstdint>

// The Gregorian calendar. Days are counted from 1 January 1970, and years are after year 0.
namespace spry::utilities::calendar {

constexpr std::int64_t seconds_per_day = 86400;

constexpr bool is_leap(int year) { return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0); }

/// January is month 1. Month 13 is the next January.
constexpr std::int64_t first_day(int year, int month = 1) {
  constexpr short days_before[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};
  constexpr int days_before_1970 = 719162;
  const int past = year - 1;
  const int leap_days = past / 4 - past / 100 + past / 400 + (month > 2 && is_leap(year) ? 1 : 0);
  return past * 365 + leap_days + days_before[month - 1] - days_before_1970;
}

constexpr int year_of(std::int64_t day) {
  int year = 1969 + static_cast<int>(day / 366);
  while (first_day(year + 1) <= day) ++year;
  return year;
}

/// Sunday is 0.
constexpr int weekday_of(std::int64_t day) { return static_cast<int>((day % 7 + 11) % 7); }

}  // namespace spry::utilities::calendar
