#pragma once

#include <cstddef>

#include "shell/pattern/regex/matcher.hpp"

namespace spry::utilities {

/// Judges from the first sixteenth of the input whether the real program would be quicker, so that
/// little is lost by declining. Our own work is charged to the matcher, and the caller grants to it
/// what the real program would spend. The margin is what starting that program costs.
class Pace {
 public:
  explicit Pace(std::size_t input_size) : trial_left_(input_size / trial_share) {}

  regex::Matcher& matcher() { return matcher_; }

  /// Call it before working on each line.
  void begin_line(std::size_t size) {
    if (has_passed_) return;
    has_passed_ = size >= trial_left_ && size <= longest_unseen_line;
    trial_left_ -= size < trial_left_ ? size : trial_left_;
    if (has_passed_) matcher_.grant(steps_after_trial);
  }

 private:
  static constexpr std::size_t steps_to_start = 56'000;
  // By then, to go on is nearly always cheaper than to start again. This only bounds the wait.
  static constexpr std::size_t steps_after_trial = 8'000'000;
  static constexpr std::size_t trial_share = 16;
  static constexpr std::size_t longest_unseen_line = 4096;  // A longer one is a trial in itself.

  regex::Matcher matcher_{steps_to_start / trial_share};
  std::size_t trial_left_;
  bool has_passed_ = false;
};

}  // namespace spry::utilities
