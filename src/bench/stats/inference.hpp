#pragma once

#include <span>

#include "bench/stats/summary.hpp"

// Confidence is a fraction here, and every interval and test is two-sided. Each set must hold at
// least two values.

namespace spry::bench {

/// A value and its confidence interval.
struct Estimate {
  double value = 0;
  double low = 0;
  double high = 0;

  bool excludes(double x) const { return x < low || x > high; }
};

/// The second mean less the first.
struct Difference {
  double value = 0;
  double margin = 0;
  double degrees_of_freedom = 0;

  Estimate estimate() const { return {value, value - margin, value + margin}; }
};

/// Half the width of the mean's confidence interval.
double margin_of_mean(const Summary& summary, double confidence);

double pooled_deviation(const Summary& first, const Summary& second);

/// Student's test, which takes the two variances to be equal.
Difference pooled_difference(const Summary& first, const Summary& second, double confidence);

/// Welch's test, which does not.
Difference welch_difference(const Summary& first, const Summary& second, double confidence);

/// How many times larger `second` is: the geometric mean of the ratios of values taken in the same
/// round. Whatever slowed a whole round cancels. Values are positive; unpaired ones are left out.
Estimate paired_ratio(std::span<const double> first, std::span<const double> second,
                      double confidence);

/// The same of values that were not taken in rounds, by Welch's interval.
Estimate unpaired_ratio(std::span<const double> first, std::span<const double> second,
                        double confidence);

struct RankTest {
  /// In how many of all pairs the second set's value is larger. A tie counts half.
  double u = 0;
  double p = 1;
};

/// The Mann-Whitney test of two sorted sets: exact for small ones without ties, and otherwise by
/// the normal approximation, corrected for ties and continuity.
RankTest rank_test(std::span<const double> first, std::span<const double> second);

}  // namespace spry::bench
