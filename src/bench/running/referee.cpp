#include "bench/running/referee.hpp"

#include <algorithm>

#include "bench/support/failure.hpp"

namespace spry::bench {

Referee::Referee(std::vector<Contender>& contenders, const Schedule& schedule, Tolerance tolerance)
    : contenders_(contenders),
      schedule_(schedule),
      tolerance_(std::move(tolerance)),
      launcher_(tolerance_.timeout),
      records_(contenders.size()) {}

bool Referee::runs_apart() const { return contenders_[0].setup || contenders_[0].cleanup; }

bool Referee::run() {
  bool finished = true;
  if (runs_apart()) {
    for (std::size_t i = 0; finished && i < contenders_.size(); ++i) finished = run_apart(i);
  } else {
    finished = take_rounds(contenders_, schedule_,
                           [&](std::size_t i) { return measure(contenders_[i], records_[i]); });
  }
  for (std::size_t i = 0; i < contenders_.size(); ++i) {
    Result& result = contenders_[i].result;
    const std::vector<int>& statuses = records_[i].statuses;
    result.statuses.assign(statuses.end() - std::ssize(result.samples), statuses.end());
  }
  return finished;
}

bool Referee::run_apart(std::size_t index) {
  Contender& contender = contenders_[index];
  Record& record = records_[index];
  if (!run_untimed("--setup", contender.setup, contender.streams, record)) return false;
  std::vector<Contender> alone = {contender};
  const bool finished =
      take_rounds(alone, schedule_, [&](std::size_t) { return measure(contender, record); });
  contender.result.samples = std::move(alone[0].result.samples);
  return run_untimed("--cleanup", contender.cleanup, contender.streams, record) && finished;
}

std::optional<Sample> Referee::measure(Contender& contender, Record& record) {
  if (!run_untimed("--prepare", contender.prepare, contender.streams, record)) return std::nullopt;
  const Outcome outcome = launch(contender.invocation, contender.streams, record);
  const bool counts = outcome.end == Outcome::End::succeeded || is_ignored(outcome);
  if (!counts) stop(contender.result.name, outcome);
  if (!run_untimed("--conclude", contender.conclude, contender.streams, record) || !counts) {
    return std::nullopt;
  }
  if (outcome.end == Outcome::End::failed && record.failures++ == 0) {
    record.first_failure = outcome.problem;
  }
  record.statuses.push_back(outcome.status);
  return outcome.sample;
}

Outcome Referee::launch(Invocation& invocation, const Streams& streams, const Record& record) {
  try {
    if (invocation.path.empty()) locate(invocation);
    Invocation now = invocation;
    const std::size_t run = record.statuses.size();
    number_run(now, run < schedule_.warmup ? fmt::format("warmup-{}", run)
                                           : std::to_string(run - schedule_.warmup));
    const OpenStreams open(streams, now);
    return launcher_.run(now);
  } catch (const Failure& failure) {
    return {Outcome::End::not_started, {}, fmt::format("could not be started: {}", failure.what())};
  }
}

bool Referee::run_untimed(const char* option, std::optional<Invocation>& step,
                          const Streams& streams, const Record& record) {
  if (!step) return true;
  const Outcome outcome =
      launch(*step, {.output = streams.is_shown() ? "inherit" : "null"}, record);
  if (outcome.end == Outcome::End::succeeded) return true;
  stop(fmt::format("{} {}", option, step->arguments.back()), outcome);
  return false;
}

bool Referee::is_ignored(const Outcome& outcome) const {
  const std::vector<int>& ignored = tolerance_.ignored_statuses;
  return outcome.end == Outcome::End::failed &&
         (tolerance_.ignores_failure ||
          std::count(ignored.begin(), ignored.end(), outcome.status) > 0);
}

void Referee::stop(const std::string& name, const Outcome& outcome) {
  if (outcome.end == Outcome::End::interrupted || !error_.empty()) return;
  error_ = launcher_.explain('"' + name + '"', outcome);
}

void Referee::add_warnings(Report& report) const {
  for (std::size_t i = 0; i < records_.size(); ++i) {
    if (records_[i].failures == 0) continue;
    report.warnings.push_back(fmt::format(
        "{}: failures were timed like other runs: {}, counting the warm-up; the first {}",
        contenders_[i].result.name, records_[i].failures, records_[i].first_failure));
  }
}

}  // namespace spry::bench
