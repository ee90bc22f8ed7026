#pragma once

#include <cstddef>
#include <span>

namespace spry::bench {

struct Summary {
  std::size_t count = 0;
  double min = 0;
  double max = 0;
  /// Of an even number of values, the upper of the two in the middle, as in Debian's ministat.
  double median = 0;
  double mean = 0;
  /// The sample standard deviation; 0 for a single value.
  double deviation = 0;
};

/// Reorders `values`, so that millions of them need no copy. They must be finite.
Summary summarize_in_place(std::span<double> values);

Summary summarize(std::span<const double> values);

/// Of an even number of values, the mean of the two in the middle. There is at least one.
double central_median(std::span<const double> values);

}  // namespace spry::bench
