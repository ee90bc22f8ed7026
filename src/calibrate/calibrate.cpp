#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <sstream>
#include <stdexcept>

#include "calibrate/blame.hpp"
#include "calibrate/commands.hpp"
#include "calibrate/record_file.hpp"
#include "shell/utilities/identity/forms.hpp"
#include "shell/utilities/identity/record.hpp"
#include "shell/utilities/table.hpp"

namespace spry::calibrate {
namespace {

using utilities::form::any_call;

constexpr std::uint32_t most_rounds = 4;
constexpr std::size_t fewest_calls = 2;

/// A wrapper such as safe-rm would pass every case, and must still be run.
bool is_from_known_maker(const Subject& subject) {
  if (subject.program.model.release.package != utilities::Package::none) return true;
  static std::map<std::int64_t, bool> is_uutils;  // One large file may serve every name.
  const auto [answer, is_new] = is_uutils.emplace(subject.program.stamp.inode, false);
  if (is_new) {
    std::ostringstream bytes;
    bytes << std::ifstream(subject.path, std::ios::binary).rdbuf();
    answer->second = bytes.view().find("uucore") != std::string_view::npos;
  }
  return answer->second;
}

void show_verdict(std::string_view name, const std::string& verdict) {
  std::cout << std::left << std::setw(10) << name << verdict << '\n';
}

std::vector<Subject> choose_subjects() {
  std::vector<Subject> subjects;
  for (const utilities::Utility& utility : utilities::all_utilities()) {
    const std::optional<Subject> subject = find_subject(utility);
    const char* unfit = subject ? subject->program.unfit : "it is not in PATH";
    if (unfit == nullptr && !is_from_known_maker(*subject))
      unfit = "it is neither GNU's nor uutils'";
    if (unfit == nullptr) {
      subjects.push_back(*subject);
    } else {
      show_verdict(utility.name, std::string("not checked: ") + unfit);
    }
  }
  return subjects;
}

/// Refuses the forms that differed. Returns whether that needs no further round: what is left of an
/// unknown or differing program must pass on calls that played no part in choosing the forms.
bool settle(Subject& subject, const Findings& findings, std::uint32_t round) {
  utilities::Forms& refused = subject.model.refused;
  if (findings.differences.empty()) {
    if (subject.is_known() && refused == 0) return true;
    if (findings.taken.size() < fewest_calls) refused = any_call;
    return round > 0 || refused == any_call;
  }
  refused |= round + 1 < most_rounds ? blame(findings) : any_call;
  if ((refused & any_call) != 0) refused = any_call;
  return refused == any_call;
}

std::vector<Subject> check_subjects(std::vector<Subject> open) {
  std::vector<Subject> settled;
  for (std::uint32_t round = 0; !open.empty(); ++round) {
    std::cout << "Comparing " << open.size() << " programs with Spry's own..." << std::endl;
    const auto findings = Checker(open, {.seed = round, .checks_declines = false}).run();
    for (Subject& subject : std::exchange(open, {})) {
      (settle(subject, findings.at(subject.name()), round) ? settled : open).push_back(subject);
    }
  }
  std::ranges::sort(settled, {}, &Subject::utility);
  return settled;
}

std::string record_folder(bool for_system) {
  if (for_system && geteuid() != 0) throw std::runtime_error("only root may use --system");
  if (for_system) return utilities::system_record_folder;
  std::string folder =
      utilities::user_record_folder(std::getenv("XDG_CACHE_HOME"), std::getenv("HOME"));
  if (folder.empty()) throw std::runtime_error("neither XDG_CACHE_HOME nor HOME is a full path");
  return folder;
}

}  // namespace

int calibrate(bool for_system) {
  const std::string folder = record_folder(for_system);
  prepare_record_folder(folder, for_system);
  const std::vector<Subject> subjects = check_subjects(choose_subjects());
  save_record(folder, subjects);
  for (const Subject& subject : subjects) {
    const utilities::Forms refused = subject.model.refused;
    show_verdict(subject.name(), refused == 0 ? "agrees"
                                 : refused == any_call
                                     ? "differs"
                                     : "agrees, except for " + utilities::describe(refused));
  }
  std::cout << "Saved in " << folder << "/" << utilities::record_name << '\n';
  return 0;
}

}  // namespace spry::calibrate
