#include "shell/utilities/table.hpp"

#include <algorithm>

#include "base/restore.hpp"
#include "shell/utilities/identity/forms.hpp"
#include "shell/utilities/list.hpp"
#include "shell/utilities/support/output.hpp"

namespace spry::utilities {
namespace {

#define SPRY_UTILITY_ROW(name, package, effect, status) \
  {#name, run_##name, Package::package, Effect::effect, status},
constexpr Utility utilities[] = {SPRY_UTILITIES(SPRY_UTILITY_ROW)};
#undef SPRY_UTILITY_ROW

static_assert(std::ranges::is_sorted(utilities, {}, &Utility::name));

std::string_view words_for_failed_close(Package package) {
  if (package == Package::sed) return "couldn't close stdout";
  return package == Package::diffutils ? "standard output" : "write error";
}

}  // namespace

std::span<const Utility> all_utilities() { return utilities; }

const Utility* find_utility(std::string_view base_name) {
  if (base_name.empty()) return nullptr;
  for (const Utility& utility : utilities) {
    if (utility.name[0] == base_name[0] && utility.name == base_name) return &utility;
  }
  return nullptr;
}

Outcome imitate(const Utility& utility, const Model& model, Host& host, Arguments arguments) {
  if (model.refused != 0 && (model.refused & forms_of(host, arguments)) != 0) {
    return decline(refused_form);
  }
  const Restore imitated(host.model, model);
  const Outcome outcome = utility.run(host, arguments);
  const int error = outcome.declined == nullptr ? host.close_output() : 0;
  if (error == 0 || utility.write_failure_status == 0) return outcome;
  report(host, arguments[0], {words_for_failed_close(utility.package)}, error);
  return {utility.write_failure_status};
}

}  // namespace spry::utilities
