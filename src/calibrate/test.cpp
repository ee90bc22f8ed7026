#include <algorithm>
#include <cstdlib>
#include <iostream>

#include "calibrate/commands.hpp"
#include "calibrate/harness/checker.hpp"
#include "shell/utilities/identity/releases.hpp"
#include "shell/utilities/table.hpp"

namespace spry::calibrate {
namespace {

constexpr std::size_t fewest_tested_calls = 2;

double number_from_environment(const char* name, double usual) {
  const char* value = std::getenv(name);
  return value == nullptr ? usual : std::stod(value);
}

/// Returns whether all was as it should be.
bool show_findings(const Subject& subject, const Findings& findings) {
  constexpr std::size_t most_shown = 4;
  Words faults = findings.surprises;
  for (const Difference& difference : findings.differences) {
    faults.push_back(difference.description);
  }
  if (findings.taken.size() < fewest_tested_calls) faults.emplace_back("it has too few cases");
  if (faults.empty()) return true;
  std::cout << (subject.is_known() ? "FAIL " : "unknown release ") << subject.path << " ("
            << utilities::describe(subject.program.model.release) << "): " << faults.size()
            << " faults in " << findings.taken.size() << " calls\n";
  faults.resize(std::min(faults.size(), most_shown));
  for (const std::string& fault : faults) std::cout << "- " << fault << '\n';
  return false;
}

}  // namespace

int test(const Words& names, bool must_be_known) {
  int failures = 0;
  std::vector<Subject> subjects;
  for (const utilities::Utility& utility : utilities::all_utilities()) {
    if (!names.empty() && std::ranges::count(names, utility.name) == 0) continue;
    const std::optional<Subject> subject = find_subject(utility);
    const char* unfit = subject ? subject->program.unfit : "it is not in PATH";
    if (unfit == nullptr) subjects.push_back(*subject);
    if (unfit == nullptr && (subject->is_known() || !must_be_known)) continue;
    // Other packages bring along a tput of their own, which is never imitated.
    const bool fails = must_be_known && utility.package != utilities::Package::ncurses;
    failures += fails ? 1 : 0;
    std::cout << (fails ? "FAIL " : "skipped ") << utility.name << ": "
              << (unfit == nullptr ? "not a known release" : unfit) << '\n';
  }
  const auto seed = static_cast<std::uint32_t>(number_from_environment("SPRY_TEST_SEED", 0));
  const auto findings =
      Checker(subjects, {seed, number_from_environment("SPRY_TEST_SCALE", 1)}).run();
  std::size_t calls = 0;
  for (const Subject& subject : subjects) {
    const Findings& found = findings.at(subject.name());
    calls += found.taken.size();
    if (!show_findings(subject, found) && subject.is_known()) ++failures;
  }
  std::cout << calls << " calls of " << subjects.size() << " utilities compared; " << failures
            << " utilities failed\n";
  return failures == 0 && calls != 0 ? 0 : 1;
}

}  // namespace spry::calibrate
