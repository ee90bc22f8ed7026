#include <algorithm>

#include "bench/cli/compare_settings.hpp"
#include "bench/stats/diagnostics.hpp"
#include "bench/support/failure.hpp"
#include "bench/support/strings.hpp"

namespace spry::bench {
namespace {

void warn_of_disturbances(Report& report) {
  for (const Result& result : report.results) {
    const std::vector<double> times = result.points();
    if (const std::size_t outliers = count_outliers(times); outliers > 0) {
      report.warnings.push_back(
          fmt::format("{}: outliers in {} of {} runs; the machine may be busy, or a cache cold",
                      result.name, outliers, times.size()));
    }
    if (const auto drift = find_drift(times)) {
      report.warnings.push_back(
          fmt::format("{}: drift of {:+.0f}% from the first third of the runs to the last",
                      result.name, 100 * *drift));
    }
  }
}

void note_short_runs(Report& report) {
  constexpr double longest_tick = 0.01;
  const auto is_short = [](const Result& result) {
    const double processor = result.mean(&Sample::user) + result.mean(&Sample::system);
    return processor > 0 && processor < longest_tick;
  };
  if (std::any_of(report.results.begin(), report.results.end(), is_short)) {
    report.notes.emplace_back(
        "Linux books much of a short run's system time as user time; their sum is exact");
  }
}

/// Noise alone must not fail a build, so the whole interval has to lie beyond the limit.
int check_gate(const Report& report, double percent) {
  const double limit = 1 + percent / 100;
  int status = 0;
  for (const Comparison& each : report.comparisons) {
    if (each.ratio.value <= limit) continue;
    const bool shown = each.ratio.low > limit;
    if (shown) status = status_slower;
    complain(fmt::format(
        "\"{}\" is {:.1f}% slower than \"{}\" ({:+.1f}% to {:+.1f}%), {} the limit of {:g}%",
        printable(each.name), 100 * (each.ratio.value - 1), printable(each.baseline),
        100 * (each.ratio.low - 1), 100 * (each.ratio.high - 1),
        shown ? "which is over" : "but it needs more rounds to show that this is over", percent));
  }
  return status;
}

}  // namespace

int compare_command(Arguments arguments) {
  const auto options = parse_compare_options(arguments);
  if (!options) return 0;
  const Schedule schedule = schedule_of(*options);
  std::vector<Contender> contenders = make_contenders(lineup_of(*options));
  const bool gate = options->fail_if_slower >= 0;
  if (gate && (contenders.size() < 2 || schedule.rounds == 1)) {
    fail("--fail-if-slower needs at least two commands and two rounds");
  }
  if (!options->cpus.empty()) pin_to_cpus(options->cpus);
  Outputs outputs(all_output_paths(*options), {options->input});

  Report report = Report::begin("compare", schedule.confidence);
  const Look look = choose_look(*options, report);
  Referee referee(contenders, schedule, tolerance_of(*options));
  report.is_interleaved = !referee.runs_apart();
  report.complete = referee.run();

  for (const Contender& contender : contenders) report.results.push_back(contender.result);
  for (const Contender& contender : contenders) {
    const Contender& baseline = contenders[contender.baseline];
    if (&baseline != &contender) report.compare(contender.result.name, baseline.result.name);
  }
  if (contenders.size() > 1 && report.comparisons.empty()) {
    report.notes.emplace_back("too few rounds to compare: an interval needs two");
  }
  if (contenders.size() > 1 && !report.is_interleaved) {
    report.notes.emplace_back(
        "with --setup or --cleanup the commands ran one after another, so drift does not cancel");
  }
  if (options->shell.empty() && contenders[0].uses_shell) {
    report.notes.emplace_back(
        "a command needs a shell, so all ran by /bin/sh, whose time is included");
  }
  note_short_runs(report);
  warn_of_disturbances(report);
  referee.add_warnings(report);
  publish(report, outputs, referee.error(), look);
  return gate && report.complete ? check_gate(report, options->fail_if_slower) : 0;
}

}  // namespace spry::bench
