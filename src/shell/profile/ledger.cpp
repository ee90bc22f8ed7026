#include "shell/profile/ledger.hpp"

#include <algorithm>
#include <tuple>
#include <vector>

#include "base/text.hpp"
#include "shell/profile/format.hpp"

namespace spry::profile {

namespace {

/// Whether it is a small standard utility, which a shell could in principle do itself.
bool is_standard(std::string_view name) {
  constexpr std::string_view names =
      " chgrp chown cksum comm date df du env expand file find fold getconf getopt hostname "
      "install join kill logname md5sum "
      "mkfifo nl nproc od paste printenv printf pwd sha1sum sha256sum sleep split stat tac test "
      "tput true false tty which whoami ";
  return names.find(concatenate({" ", name, " "})) != std::string_view::npos;
}

std::string_view advice_for(std::string_view reason) {
  struct Advice {
    std::string_view sign;
    std::string_view text;
  };
  constexpr Advice known[] = {
      {other_shell, "run the command under spry --with"},
      {"SPRY_DISABLE", "unset SPRY_DISABLE"},
      {"LD_PRELOAD", "preload the library only where it is needed"},
      {"SIGCHLD", "do without that trap"},
      {"release", "see spry --doctor, and run spry --calibrate"},
      {"trap", "set the trap outside the subshell"},
      {"$$", "name temporary files with mktemp"},
      {no_own_version, "use the shell's own means, or call it less often"},
      {" -", "use a form that forms.md lists"},
  };
  for (const Advice& each : known) {
    if (reason.find(each.sign) != std::string_view::npos) return each.text;
  }
  return "see profiler.md for this reason";
}

}  // namespace

void Ledger::count(std::string_view cause, std::string_view advice) {
  Cause& entry = causes_.intern(cause);
  entry.advice = advice;
  ++entry.processes;
  ++left_;
}

void Ledger::add(const Record& record) {
  is_complete_ |= record.kind == Kind::avoided;
  if (record.kind == Kind::avoided || record.kind == Kind::utility)
    avoided_ = sum(avoided_, record.calls);
  if (record.kind == Kind::fork)
    count(concatenate({place_of(record), ": ", record.reason}), advice_for(record.reason));
}

void Ledger::add(const Span& span) {
  if (span.kind != Kind::spawn && span.kind != Kind::exec) return;
  if (span.reason == no_own_version && !is_standard(span.name)) {
    ++work_;
    work_time_ = sum(work_time_, span.duration.value_or(0));
    return;
  }
  if (span.reason == other_shell) ++under_other_shells_;
  // An exec makes no process, but the shell that it starts may make many.
  if (span.kind == Kind::spawn || span.reason == other_shell)
    count(concatenate({span.name, ": ", span.reason}), advice_for(span.reason));
}

std::string Ledger::share_avoided() const {
  const auto all = static_cast<double>(avoided_) + static_cast<double>(left_);
  const auto share =
      left_ == 0 ? 100 : static_cast<std::int64_t>(static_cast<double>(avoided_) * 100 / all);
  return concatenate({Decimal(share), "% of the avoidable processes avoided, by "});
}

void Ledger::print_balance(Buffer& output) const {
  output.append(concatenate({Decimal(avoided_), " avoided and ", Decimal(left_),
                             " left. Real work: ", counted(work_, "program"), " in ",
                             milliseconds(work_time_), " ms.\n"}));
  if (under_other_shells_ == 0) return;
  output.append(concatenate({counted(under_other_shells_, "script"),
                             " ran under another shell, whose processes are not counted.\n"}));
}

void Ledger::print_advice(Buffer& output) const {
  constexpr std::size_t most_shown = 5;
  std::vector<const Cause*> causes;
  causes_.for_each([&](const Cause& cause) { causes.push_back(&cause); });
  // What another shell hides is unknown, and usually the most.
  const auto rank = [](const Cause* cause) {
    return std::tuple(!cause->name.ends_with(other_shell), -cause->processes, cause->name);
  };
  std::ranges::sort(causes, {}, rank);
  causes.resize(std::min(causes.size(), most_shown));
  if (!causes.empty()) output.append("\nWhat would gain most\n");
  for (const Cause* cause : causes) {
    output.append(concatenate(
        {"  ", cause->name, " (", counted(cause->processes, "time"), "): ", cause->advice, "\n"}));
  }
}

}  // namespace spry::profile
