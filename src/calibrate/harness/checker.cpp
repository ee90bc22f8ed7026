#include "calibrate/harness/checker.hpp"

#include <unistd.h>

#include <algorithm>
#include <utility>

namespace spry::calibrate {
namespace {

std::map<std::string, void (*)(Checker&)>& listed_cases() {
  static std::map<std::string, void (*)(Checker&)> groups;
  return groups;
}

std::string describe(const Call& call) {
  constexpr const char* sources[] = {"pipe", "file", "closed", "terminal"};
  constexpr const char* sinks[] = {"pipe",         "file",   "full",          "broken_pipe",
                                   "ignored_pipe", "closed", "terminal",      "appended_to_f",
                                   "written_to_f", "null",   "fails_at_close"};
  std::string text = shown(call.arguments) + " in " + shown(call.environment);
  text += "\n  input " + shown(call.input.substr(0, 120));
  text += std::string(", source ") + sources[static_cast<int>(call.source)];
  text += std::string(", sink ") + sinks[static_cast<int>(call.sink)];
  return text + ", umask " + std::to_string(call.umask) + (call.as_nobody ? ", as nobody" : "");
}

/// Shows both texts from the start of the line on which they part.
std::string contrast_texts(const char* what, const std::string& ours, const std::string& real) {
  if (ours == real) return "";
  const auto same = static_cast<std::size_t>(std::ranges::mismatch(ours, real).in1 - ours.begin());
  const std::size_t start = ours.substr(0, same).rfind('\n') + 1;
  return std::string("\n  ") + what + ": ours " + shown(ours.substr(start, 200)) + ", real " +
         shown(real.substr(start, 200));
}

void use_c_locale(Call& call) { call.environment.insert(call.environment.begin(), "LC_ALL=C"); }
void write_to_pipe(Call& call) { call.sink = Sink::pipe; }
void drop_posixly_correct(Call& call) {
  std::erase_if(call.environment, [](const auto& entry) { return entry.starts_with("POSIXLY_"); });
}

}  // namespace

Checker::Checker(const std::vector<Subject>& subjects, Settings settings) : settings_(settings) {
  for (const Subject& subject : subjects) {
    subjects_.emplace(subject.name(), subject);
    findings_[subject.name()] = {};
    // The program or its libraries may be in a folder that only root can enter.
    constexpr int could_not_start = 126;
    const Call probe = {.arguments = {subject.name(), "--version"}, .as_nobody = true};
    runs_as_nobody_[subject.name()] =
        geteuid() == 0 && runner_.run_real(subject, probe).status < could_not_start;
  }
}

bool Checker::list_cases(const char* name, void (*cases)(Checker&)) {
  return listed_cases().emplace(name, cases).second;
}

std::map<std::string, Findings> Checker::run() {
  for (const auto& [name, cases] : listed_cases()) {
    group_ = name.c_str();
    calls_ = 0;
    declines_.clear();
    cases(*this);
  }
  return std::move(findings_);
}

Call Checker::adapted(Call call) const {
  call.as_nobody = call.as_nobody && runs_as_nobody_.at(call.name());
  return call;
}

Result Checker::run_ours(const Call& call) {
  Result ours = runner_.run_ours(subjects_.at(call.name()), adapted(call));
  if (!ours.declined.empty() && ours.had_effect) {
    findings_[call.name()].surprises.push_back("declined (" + ours.declined +
                                               ") after an effect: " + describe(call));
  }
  return ours;
}

/// Empty if the real program does the same.
std::string Checker::contrast(const Call& call, const Result& ours) {
  if (!ours.declined.empty()) return "";
  const Result real = runner_.run_real(subjects_.at(call.name()), adapted(call));
  // With nothing written, there is nothing for `close` to lose.
  if (call.sink == Sink::fails_at_close && ours.output.empty() && real.output.empty()) return "";
  const auto left = [&](const Result& result) {
    return std::to_string(call.compares_input_offset ? result.input_left : 0);
  };
  const auto masked = [&](const std::string& text) { return call.mask ? call.mask(text) : text; };
  return contrast_texts("status", std::to_string(ours.status), std::to_string(real.status)) +
         contrast_texts("output", masked(ours.output), masked(real.output)) +
         contrast_texts("messages", masked(ours.errors), masked(real.errors)) +
         contrast_texts("files", masked(ours.files), masked(real.files)) +
         contrast_texts("unread input", left(ours), left(real));
}

void Checker::note_difference(Call call, Result ours, std::string difference) {
  for (const auto simplify : {use_c_locale, write_to_pipe, drop_posixly_correct}) {
    Call simpler = call;
    simplify(simpler);
    Result result = run_ours(simpler);
    if (result.forms == ours.forms) continue;
    std::string left = contrast(simpler, result);
    if (left.empty()) continue;
    call = std::move(simpler);
    ours = std::move(result);
    difference = std::move(left);
  }
  findings_[call.name()].differences.push_back(
      {std::string(group_) + ": " + describe(call) + difference, ours.forms});
}

Result Checker::compare(const Call& call) {
  if (!wants(call.name())) return {};
  Result ours = run_ours(call);
  ++calls_;
  if (!ours.declined.empty()) {
    ++declines_[ours.declined];
    return ours;
  }
  findings_[call.name()].taken.push_back(ours.forms);
  std::string difference = contrast(call, ours);
  if (!difference.empty()) note_difference(call, ours, std::move(difference));
  return ours;
}

void Checker::expect_taken(const Call& call) {
  const std::string reason = compare(call).declined;
  calls_ = 0;
  declines_.clear();
  if (reason.empty()) return;
  findings_[call.name()].surprises.push_back("declined (" + reason + "): " + describe(call));
}

void Checker::expect_declined(const Call& call) {
  if (!settings_.checks_declines || !wants(call.name())) return;
  if (!run_ours(call).declined.empty()) return;
  findings_[call.name()].surprises.push_back("did not decline: " + describe(call));
}

void Checker::expect_share_taken(const std::string& name, double share) {
  const int calls = std::exchange(calls_, 0);
  int declined = 0;
  std::string reasons;
  for (const auto& [reason, count] : std::exchange(declines_, {})) {
    declined += count;
    reasons += "\n  " + std::to_string(count) + " for " + reason;
  }
  // In a shortened run, chance could miss the share.
  if (calls - declined >= share * calls || settings_.scale < 1) return;
  findings_[name].surprises.push_back(std::string(group_) + ": too many of " +
                                      std::to_string(calls) + " calls declined" + reasons);
}

}  // namespace spry::calibrate
