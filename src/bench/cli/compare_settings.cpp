#include "bench/cli/compare_settings.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "bench/support/failure.hpp"
#include "bench/support/strings.hpp"

namespace spry::bench {
namespace {

std::vector<Sweep> sweeps_of(const CompareOptions& options) {
  std::vector<Sweep> sweeps;
  bool scans = false;
  for (const std::vector<std::string>& words : options.sweeps) {
    if (words.size() == 2) {
      sweeps.push_back(parse_escaped_list(words[0], words[1]));
      continue;
    }
    scans = true;
    sweeps.push_back(make_scan(words[0],
                               {words[1], words[2], options.step.empty() ? "1" : options.step},
                               "-P: expected NAME FIRST LAST, rising, and with -D a step above 0"));
  }
  if (!scans && !options.step.empty()) fail("-D needs -P");
  return sweeps;
}

void check_choice(const char* option, const std::string& value, const std::string& choices) {
  const std::vector<std::string> known = split(choices, ' ');
  if (std::count(known.begin(), known.end(), value) == 0) {
    fail("{} {}: expected one of {}", option, printable(value), choices);
  }
}

}  // namespace

Lineup lineup_of(const CompareOptions& options) {
  if (options.no_shell && !options.shell.empty()) fail("give -N or --shell, not both");
  if (options.show_output && !options.outputs.empty())
    fail("give --show-output or --output, not both");
  if (options.reference.empty() && !options.reference_name.empty()) {
    fail("--reference-name needs --reference");
  }
  return {.commands = options.operands,
          .names = options.names,
          .prepare = options.prepare,
          .environment = options.environment,
          .parameter_lists = options.parameter_lists,
          .parameter_scans = options.parameter_scans,
          .shell = options.no_shell ? "none" : options.shell,
          .conclude = options.conclude,
          .outputs = options.show_output ? std::vector<std::string>{"inherit"} : options.outputs,
          .sweeps = sweeps_of(options),
          .setup = options.setup,
          .cleanup = options.cleanup,
          .input = options.input,
          .reference = options.reference,
          .reference_name = options.reference_name};
}

Schedule schedule_of(const CompareOptions& options) {
  constexpr double usual_max_time = 10;
  constexpr int usual_warmup = 3;
  const int most = std::max({options.rounds, options.runs, options.max_runs});
  const int fewest = std::max(options.runs, options.min_runs);
  if (options.rounds + options.runs + options.max_runs != most) {
    fail("give only one of --rounds, --runs and --max-runs");
  }
  if (most > 0 && fewest > most) fail("--min-runs {} is above the limit of {}", fewest, most);
  // Who counts the runs in hyperfine's way expects no others.
  const int warmup = options.warmup >= 0                  ? options.warmup
                     : fewest > 0 || options.max_runs > 0 ? 0
                                                          : usual_warmup;
  const bool limited = options.rounds > 0 || options.max_time > 0;
  const bool shows_output = options.show_output || std::count(options.outputs.begin(),
                                                              options.outputs.end(), "inherit") > 0;
  const std::string& style = options.style;
  return {.warmup = static_cast<std::size_t>(warmup),
          .rounds = static_cast<std::size_t>(most),
          .max_time = limited ? options.max_time : usual_max_time,
          .precision = options.precision / 100,
          .confidence = options.confidence / 100,
          .fewest_rounds = static_cast<std::size_t>(fewest),
          .shows_progress =
              !shows_output && (style == "auto" || style == "full" || style == "nocolor")};
}

Tolerance tolerance_of(const CompareOptions& options) {
  const std::string& listed = options.ignored_statuses;
  Tolerance tolerance{options.timeout, options.ignore_failure || listed == "all-non-zero"};
  if (listed.empty() || tolerance.ignores_failure) return tolerance;
  for (const std::string& word : split(listed, ',')) {
    const auto status = parse_decimal(word);
    if (!status || *status < 0 || *status > UINT8_MAX) {
      fail("--ignore-failure={}: expected all-non-zero, or statuses such as 1,2",
           printable(listed));
    }
    tolerance.ignored_statuses.push_back(static_cast<int>(*status));
  }
  return tolerance;
}

OutputPaths all_output_paths(const CompareOptions& options) {
  OutputPaths paths = output_paths(options);
  paths.export_json = options.export_json;
  paths.export_csv = options.export_csv;
  paths.export_markdown = options.export_markdown;
  paths.export_asciidoc = options.export_asciidoc;
  paths.export_org = options.export_org;
  return paths;
}

Look choose_look(const CompareOptions& options, Report& report) {
  const std::string& style = options.style;
  check_choice("--style", style, "auto basic full nocolor color none");
  check_choice("--sort", options.sort, "auto command mean-time");
  if (!options.time_unit.empty()) {
    check_choice("--time-unit", options.time_unit, "second millisecond microsecond");
  }
  for (const TimeUnit& unit : time_units) {
    if (options.time_unit == unit.name) report.time_unit = unit;
  }
  report.sorts_by_time = options.sort == "mean-time";
  if (style == "auto") return Look::automatic;
  if (style == "none") return Look::none;
  return style == "full" || style == "color" ? Look::coloured : Look::plain;
}

}  // namespace spry::bench
