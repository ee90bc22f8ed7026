#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "bench/results/sample.hpp"
#include "bench/stats/inference.hpp"

namespace spry::bench {

struct Parameter {
  std::string name;
  std::string value;
};

/// Everything measured of one case or command.
struct Result {
  std::string name{};
  std::string group{};
  /// Results that differ only in their parameters share a series, and make one curve.
  std::string series{};
  std::vector<Parameter> parameters{};
  /// How many operations each sample covers.
  std::uint64_t operations = 1;
  std::vector<Sample> samples{};
  /// Whether split_as_machine has corrected the samples' user and system times.
  bool split_by_machine = false;
  /// The data of `stat`, which has bare numbers in place of samples.
  std::vector<double> values{};
  /// From `compare`: the exit status of each sample.
  std::vector<int> statuses{};

  /// One measure of every sample, per operation.
  std::vector<double> per_operation(double Sample::*measure = &Sample::elapsed) const;

  /// What is summarised and drawn: the elapsed time per operation, or the bare numbers.
  std::vector<double> points() const { return samples.empty() ? values : per_operation(); }

  double mean(double Sample::*measure) const { return summarize(per_operation(measure)).mean; }
};

/// How many times as long as `baseline` the result called `name` took.
struct Comparison {
  std::string name;
  std::string baseline;
  Estimate ratio;
  bool different = false;
};

/// A cost, in seconds, that is worked out from two cases.
struct DerivedCost {
  std::string name;
  std::string method;
  Estimate seconds;
};

struct Machine {
  std::string cpu;
  std::string architecture;
  std::string kernel;
  std::string system;
  std::string libc;
  std::uint64_t cpus = 0;
  std::uint64_t memory = 0;

  static Machine current();

  std::string description() const;
};

struct TimeUnit {
  const char* name;
  const char* symbol;
  double per_second;
};

inline constexpr TimeUnit time_units[] = {
    {"second", "s", 1}, {"millisecond", "ms", 1e3}, {"microsecond", "µs", 1e6}};

struct Report {
  /// "run", "compare" or "stat".
  std::string command{};
  std::string date{};
  Machine machine{};
  double confidence = 0.95;
  /// False if a signal or a failure ended the measuring early.
  bool complete = true;
  std::vector<Result> results{};
  std::vector<Comparison> comparisons{};
  std::vector<DerivedCost> derived{};
  std::vector<std::string> notes{};
  std::vector<std::string> warnings{};
  /// False if each result's samples were taken all at once.
  bool is_interleaved = true;
  /// For the tables. Empty to choose one for each number.
  std::optional<TimeUnit> time_unit{};
  /// For hyperfine's table.
  bool sorts_by_time = false;

  /// An empty report of this machine, now.
  static Report begin(std::string command, double confidence);

  /// The numbers of `stat` have no known unit, and come from no known machine.
  bool is_timed() const { return command != "stat"; }

  const Result* find(std::string_view name) const;

  /// Adds the ratio of two results, if both have two or more samples.
  void compare(std::string_view name, std::string_view baseline);

  /// The kernel's share of the processor time, averaged over the results.
  double system_share() const;
};

}  // namespace spry::bench
