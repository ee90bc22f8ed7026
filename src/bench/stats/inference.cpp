#include "bench/stats/inference.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "bench/stats/student.hpp"

namespace spry::bench {
namespace {

double count_of(const Summary& summary) { return static_cast<double>(summary.count); }

double standard_error(const Summary& summary) {
  return summary.deviation / std::sqrt(count_of(summary));
}

/// P(U <= u) for sets of m and n. The numbers of orderings with each U are the coefficients of
/// the Gaussian binomial, the product of (1 - q^(n+i)) / (1 - q^i) for i from 1 to m.
double exact_lower_tail(std::size_t m, std::size_t n, std::size_t u) {
  std::vector<double> ways(u + 1);
  ways[0] = 1;
  double orderings = 1;
  for (std::size_t i = 1; i <= m; ++i) {
    for (std::size_t k = u; k >= n + i; --k) ways[k] -= ways[k - n - i];
    for (std::size_t k = i; k <= u; ++k) ways[k] += ways[k - i];
    orderings = orderings * static_cast<double>(n + i) / static_cast<double>(i);
  }
  return std::accumulate(ways.begin(), ways.end(), 0.0) / orderings;
}

/// Drops the values equal to `value` from the front, and says how many there were.
double take_equal(std::span<const double>& sorted, double value) {
  std::size_t count = 0;
  while (count < sorted.size() && sorted[count] == value) ++count;
  sorted = sorted.subspan(count);
  return static_cast<double>(count);
}

}  // namespace

double margin_of_mean(const Summary& summary, double confidence) {
  return student_critical_value(confidence, count_of(summary) - 1) * standard_error(summary);
}

double pooled_deviation(const Summary& first, const Summary& second) {
  const double freedom = count_of(first) + count_of(second) - 2;
  return std::hypot(first.deviation * std::sqrt((count_of(first) - 1) / freedom),
                    second.deviation * std::sqrt((count_of(second) - 1) / freedom));
}

Difference pooled_difference(const Summary& first, const Summary& second, double confidence) {
  const double freedom = count_of(first) + count_of(second) - 2;
  const double error =
      pooled_deviation(first, second) * std::sqrt(1 / count_of(first) + 1 / count_of(second));
  return {second.mean - first.mean, student_critical_value(confidence, freedom) * error, freedom};
}

Difference welch_difference(const Summary& first, const Summary& second, double confidence) {
  const double error = std::hypot(standard_error(first), standard_error(second));
  if (!std::isnormal(error)) return pooled_difference(first, second, confidence);
  const auto weight = [error](const Summary& set) {
    return std::pow(standard_error(set) / error, 4) / (count_of(set) - 1);
  };
  const double freedom = 1 / (weight(first) + weight(second));
  return {second.mean - first.mean, student_critical_value(confidence, freedom) * error, freedom};
}

Estimate paired_ratio(std::span<const double> first, std::span<const double> second,
                      double confidence) {
  std::vector<double> logarithms(std::min(first.size(), second.size()));
  for (std::size_t i = 0; i < logarithms.size(); ++i) {
    logarithms[i] = std::log(second[i] / first[i]);
  }
  const Summary summary = summarize_in_place(logarithms);
  const double margin = margin_of_mean(summary, confidence);
  return {std::exp(summary.mean), std::exp(summary.mean - margin), std::exp(summary.mean + margin)};
}

Estimate unpaired_ratio(std::span<const double> first, std::span<const double> second,
                        double confidence) {
  const auto of_logarithms = [](std::span<const double> values) {
    std::vector<double> logarithms(values.begin(), values.end());
    for (double& each : logarithms) each = std::log(each);
    return summarize_in_place(logarithms);
  };
  const auto [value, low, high] =
      welch_difference(of_logarithms(first), of_logarithms(second), confidence).estimate();
  return {std::exp(value), std::exp(low), std::exp(high)};
}

RankTest rank_test(std::span<const double> first, std::span<const double> second) {
  constexpr std::size_t most_exact_pairs = 625;  // The counts of orderings stay exact in a double.
  const std::size_t m = first.size();
  const std::size_t n = second.size();
  double u = 0;
  double smaller = 0;
  double ties = 0;
  while (!first.empty() || !second.empty()) {
    const bool from_first = second.empty() || (!first.empty() && first[0] < second[0]);
    const double value = from_first ? first[0] : second[0];
    const double in_first = take_equal(first, value);
    const double in_second = take_equal(second, value);
    const double tied = in_first + in_second;
    u += in_second * (smaller + in_first / 2);
    smaller += in_first;
    ties += tied * tied * tied - tied;
  }

  const auto pairs = static_cast<double>(m * n);
  if (ties == 0 && m * n <= most_exact_pairs) {
    const auto nearer_end = static_cast<std::size_t>(std::min(u, pairs - u));
    return {u, std::min(1.0, 2 * exact_lower_tail(m, n, nearer_end))};
  }
  const auto total = static_cast<double>(m + n);
  const double variance = pairs / 12 * (total + 1 - ties / (total * (total - 1)));
  const double distance = std::abs(u - pairs / 2) - 0.5;
  return {u, distance > 0 ? std::erfc(distance / std::sqrt(2 * variance)) : 1};
}

}  // namespace spry::bench
