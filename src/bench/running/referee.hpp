#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bench/running/rounds.hpp"

namespace spry::bench {

struct Tolerance {
  /// Seconds; 0 for none.
  double timeout = 0;
  bool ignores_failure = false;
  /// Exit statuses that are timed like a success even so.
  std::vector<int> ignored_statuses{};
};

/// Runs the contenders with all that goes before and after them, and keeps count of what went
/// wrong.
class Referee {
 public:
  Referee(std::vector<Contender>& contenders, const Schedule& schedule, Tolerance tolerance);

  /// Whether each contender takes all its runs at once. One's setup may undo another's, so those
  /// that have a setup or a cleanup cannot take turns.
  bool runs_apart() const;

  /// Gives each contender its samples. Returns whether it finished.
  bool run();

  void add_warnings(Report& report) const;

  /// Empty unless a failure stopped the runs.
  const std::string& error() const { return error_; }

 private:
  struct Record {
    std::vector<int> statuses;  // Of every run, from the warm-up on.
    std::size_t failures = 0;
    std::string first_failure;
  };

  bool run_apart(std::size_t index);
  std::optional<Sample> measure(Contender& contender, Record& record);
  Outcome launch(Invocation& invocation, const Streams& streams, const Record& record);
  bool run_untimed(const char* option, std::optional<Invocation>& step, const Streams& streams,
                   const Record& record);
  bool is_ignored(const Outcome& outcome) const;
  void stop(const std::string& name, const Outcome& outcome);

  std::vector<Contender>& contenders_;
  const Schedule& schedule_;
  Tolerance tolerance_;
  Launcher launcher_;
  std::vector<Record> records_;
  std::string error_;
};

}  // namespace spry::bench
