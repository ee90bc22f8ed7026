#pragma once

#include <cmath>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "calibrate/harness/random.hpp"
#include "calibrate/harness/runner.hpp"

/// Defines a group of cases, which are given as calls of `check`. Any file under cases/ may do so.
#define SPRY_CASES(name)                                          \
  void name(Checker& check);                                      \
  const bool name##_is_listed = Checker::list_cases(#name, name); \
  void name(Checker& check)

namespace spry::calibrate {

/// A call in which a utility and the real program differed.
struct Difference {
  std::string description;
  utilities::Forms forms;  // Those that could not be taken away without ending the difference.
};

/// What one run through the cases showed about one utility.
struct Findings {
  std::vector<utilities::Forms> taken;  // For each call that ran in-process.
  std::vector<Difference> differences;
  Words surprises;  // It took or declined what it should not, or had an effect and then declined.
};

/// Runs our utilities and the real programs on identical trees, and notes where they differ.
/// Calls of a utility that is not among the subjects are passed over.
class Checker {
 public:
  struct Settings {
    std::uint32_t seed = 0;
    double scale = 1;
    bool checks_declines = true;  // They say nothing about the real program.
  };

  Checker(const std::vector<Subject>& subjects, Settings settings);

  static bool list_cases(const char* name, void (*cases)(Checker&));

  /// Runs every group of cases. The findings are by name.
  std::map<std::string, Findings> run();

  bool wants(const std::string& name) const { return subjects_.contains(name); }

  /// Returns our result.
  Result compare(const Call& call);

  void expect_taken(const Call& call);

  /// The real program is never run, so the call may be a dangerous one.
  void expect_declined(const Call& call);

  /// Expects this share of the calls since the last such expectation to have run in-process.
  void expect_share_taken(const std::string& name, double share = 0.9);

  Random random(std::uint32_t seed) const { return Random(seed + 1000 * settings_.seed); }
  int scaled(int usual) const { return static_cast<int>(std::ceil(usual * settings_.scale)); }
  const std::string& root() const { return runner_.root(); }

 private:
  Result run_ours(const Call& call);
  std::string contrast(const Call& call, const Result& ours);
  void note_difference(Call call, Result ours, std::string difference);
  Call adapted(Call call) const;

  Settings settings_;
  Runner runner_;
  std::map<std::string, Subject> subjects_;
  std::map<std::string, bool> runs_as_nobody_;
  std::map<std::string, Findings> findings_;
  const char* group_ = "";
  int calls_ = 0;
  std::map<std::string, int> declines_;
};

}  // namespace spry::calibrate
