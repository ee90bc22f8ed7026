#include "bench/running/rounds.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "bench/running/progress.hpp"
#include "bench/support/failure.hpp"

namespace spry::bench {
namespace {

// A few rounds, or a moment of calm, can look tight by luck.
constexpr double fewest_rounds_when_tight = 30;
constexpr double least_seconds_when_tight = 1;
constexpr double fewest_rounds_when_late = 10;

}  // namespace

Shuffler::Shuffler(std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) order_.push_back(i);
  if (getentropy(state_.data(), sizeof state_) != 0) fail_with_errno("get", "a random seed");
}

const std::vector<std::size_t>& Shuffler::next() {
  for (std::size_t left = order_.size(); left > 1; --left) {
    const auto pick = static_cast<std::size_t>(erand48(state_.data()) * static_cast<double>(left));
    std::swap(order_[left - 1], order_[pick]);
  }
  return order_;
}

double widest_interval(const std::vector<Contender>& contenders, double confidence) {
  if (contenders.size() == 1) {
    const Summary summary = summarize(contenders[0].result.points());
    return margin_of_mean(summary, confidence) / summary.mean;
  }
  double widest = 0;
  for (const Contender& contender : contenders) {
    const Estimate ratio = paired_ratio(contenders[contender.baseline].result.points(),
                                        contender.result.points(), confidence);
    widest = std::max(widest, ratio.high / ratio.value - 1);
  }
  return widest;
}

double StoppingRule::fraction_done(const std::vector<Contender>& contenders, double elapsed) {
  const std::size_t count = contenders[0].result.samples.size();
  const auto rounds = static_cast<double>(count);
  const double ripeness =
      std::min(rounds / fewest_rounds_when_tight, elapsed / least_seconds_when_tight);
  const bool about_to_stop = ripeness >= 1 && tightness_ >= 1;
  // Looking after each tenth more keeps the total work linear in the number of rounds.
  if (schedule_.precision > 0 && (count >= next_look_ || about_to_stop)) {
    next_look_ = count + 1 + count / 10;
    // The width falls with the square root of the number of rounds.
    tightness_ =
        std::pow(schedule_.precision / widest_interval(contenders, schedule_.confidence), 2);
  }
  double done = std::min(tightness_, ripeness);
  if (schedule_.rounds > 0) done = std::max(done, rounds / static_cast<double>(schedule_.rounds));
  const auto fewest = static_cast<double>(schedule_.fewest_rounds);
  if (schedule_.max_time > 0) {
    const double enough = fewest > 0 ? fewest : fewest_rounds_when_late;
    done = std::max(done, std::min(elapsed / schedule_.max_time, rounds / enough));
  }
  return fewest > 0 ? std::min(done, rounds / fewest) : done;
}

bool take_rounds(std::vector<Contender>& contenders, const Schedule& schedule,
                 const std::function<std::optional<Sample>(std::size_t)>& measure) {
  Shuffler shuffler(contenders.size());
  Progress progress(schedule.shows_progress);
  for (std::size_t round = 0; round < schedule.warmup; ++round) {
    progress.show(0, "warming up");
    for (const std::size_t index : shuffler.next()) {
      if (!measure(index)) return false;
    }
  }
  progress.restart();
  StoppingRule rule(schedule);
  const Stopwatch clock;
  double done = 0;
  for (std::size_t round = 1; done < 1; ++round) {
    progress.show(done, fmt::format("round {}", round));
    for (const std::size_t index : shuffler.next()) {
      const std::optional<Sample> sample = measure(index);
      if (!sample) return false;
      contenders[index].result.samples.push_back(*sample);
    }
    done = rule.fraction_done(contenders, clock.seconds());
  }
  return true;
}

}  // namespace spry::bench
