#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <vector>

#include "bench/running/contenders.hpp"

namespace spry::bench {

/// A fresh random order of the numbers below a count, for each round.
class Shuffler {
 public:
  explicit Shuffler(std::size_t count);

  const std::vector<std::size_t>& next();

 private:
  std::vector<std::size_t> order_;
  std::array<unsigned short, 3> state_{};
};

struct Schedule {
  std::size_t warmup = 3;
  /// The most rounds; 0 for no limit.
  std::size_t rounds = 0;
  /// The seconds after which to stop, once there are ten rounds; 0 for no limit.
  double max_time = 0;
  /// An interval is tight if it reaches no further than this fraction from its value.
  double precision = 0.01;
  double confidence = 0.95;
  /// If not 0, no limit stops it sooner, and `max_time` waits for these rounds and not for ten.
  std::size_t fewest_rounds = 0;
  bool shows_progress = true;
};

/// Decides when there are enough rounds. It looks at the width of the intervals and never at what
/// they show: stopping as soon as a difference appeared would find one in any two commands.
class StoppingRule {
 public:
  explicit StoppingRule(const Schedule& schedule) : schedule_(schedule) {}

  /// Called after every round. At 1 or more, it is time to stop.
  double fraction_done(const std::vector<Contender>& contenders, double elapsed);

 private:
  const Schedule& schedule_;
  std::size_t next_look_ = 2;
  double tightness_ = 0;
};

/// How far the widest interval reaches, as a fraction of its value. Needs two rounds.
double widest_interval(const std::vector<Contender>& contenders, double confidence);

/// Warms up, and then takes one sample of each contender in each round, in random order. `measure`
/// returns nothing to stop at once; the samples so far are kept. Returns whether it finished.
bool take_rounds(std::vector<Contender>& contenders, const Schedule& schedule,
                 const std::function<std::optional<Sample>(std::size_t)>& measure);

}  // namespace spry::bench
