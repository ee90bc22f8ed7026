#include "calibrate/blame.hpp"

#include <algorithm>

#include "shell/utilities/identity/forms.hpp"

namespace spry::calibrate {
namespace {

using utilities::Forms;

double count_with(const std::vector<Forms>& calls, Forms form) {
  return static_cast<double>(
      std::ranges::count_if(calls, [&](Forms forms) { return (forms & form) != 0; }));
}

/// The form with the highest share of differences. Of equals, it takes the widest.
Forms likeliest_cause(const std::vector<Forms>& differing, const std::vector<Forms>& taken) {
  Forms best = utilities::form::any_call;
  std::pair<double, double> best_score;
  for (Forms form = utilities::form::any_call; form != 0; form >>= 1) {
    const double differences = count_with(differing, form);
    if (differences == 0) continue;
    const std::pair score(differences / std::max(count_with(taken, form), differences),
                          differences);
    if (score <= best_score) continue;
    best = form;
    best_score = score;
  }
  return best;
}

}  // namespace

Forms blame(const Findings& findings) {
  std::vector<Forms> taken = findings.taken;
  std::vector<Forms> differing;
  differing.reserve(findings.differences.size());
  for (const Difference& difference : findings.differences) differing.push_back(difference.forms);
  Forms refused = 0;
  while (!differing.empty()) {
    refused |= likeliest_cause(differing, taken);
    const auto is_refused = [&](Forms forms) { return (forms & refused) != 0; };
    std::erase_if(differing, is_refused);
    std::erase_if(taken, is_refused);
  }
  return refused;
}

}  // namespace spry::calibrate
