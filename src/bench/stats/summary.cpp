#include "bench/stats/summary.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace spry::bench {

Summary summarize_in_place(std::span<double> values) {
  if (values.empty()) return {};
  const auto middle = values.begin() + static_cast<std::ptrdiff_t>(values.size() / 2);
  std::nth_element(values.begin(), middle, values.end());
  const auto [min, max] = std::minmax_element(values.begin(), values.end());

  // Sums taken about the median lose no digits to a large offset, and long double cannot
  // overflow on the square of a double.
  const long double centre = *middle;
  long double sum = 0;
  long double squares = 0;
  for (const double value : values) {
    sum += value - centre;
    squares += (value - centre) * (value - centre);
  }
  const auto count = static_cast<long double>(values.size());
  const long double variance = count > 1 ? (squares - sum * sum / count) / (count - 1) : 0;
  return {.count = values.size(),
          .min = *min,
          .max = *max,
          .median = *middle,
          .mean = static_cast<double>(centre + sum / count),
          .deviation = static_cast<double>(std::sqrt(variance))};
}

Summary summarize(std::span<const double> values) {
  std::vector<double> copy(values.begin(), values.end());
  return summarize_in_place(copy);
}

double central_median(std::span<const double> values) {
  std::vector<double> sorted(values.begin(), values.end());
  std::sort(sorted.begin(), sorted.end());
  return (sorted[(sorted.size() - 1) / 2] + sorted[sorted.size() / 2]) / 2;
}

}  // namespace spry::bench
