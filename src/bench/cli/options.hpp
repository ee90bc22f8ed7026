#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

// What was typed, checked only for form. This header stays small and still, because its source
// file is slow to compile.

namespace spry::bench {

struct CommonOptions {
  /// The arguments that are not options.
  std::vector<std::string> operands;
  std::string json, csv, markdown, html;
  double confidence = 95;
};

struct TimingOptions : CommonOptions {
  /// These three are 0 or empty if they were not given.
  int rounds = 0;
  double timeout = 0;
  std::string cpus;
  bool ignore_failure = false;
};

struct RunOptions : TimingOptions {
  bool quick = false;
  double sample_time = 0;
};

struct CompareOptions : TimingOptions {
  /// Negative if it was not given.
  int warmup = -1;
  double precision = 1;
  double max_time = 0;
  /// Negative if it was not given.
  double fail_if_slower = -1;
  std::string shell;
  std::vector<std::string> names, prepare, environment, parameter_lists, parameter_scans;

  // hyperfine's options.
  int runs = 0, min_runs = 0, max_runs = 0;
  bool no_shell = false, show_output = false;
  std::string setup, cleanup, input, reference, reference_name, step, ignored_statuses;
  std::string style = "auto", sort = "auto", time_unit;
  std::string export_json, export_csv, export_markdown, export_asciidoc, export_org;
  std::vector<std::string> conclude, outputs;
  /// NAME and VALUES, or NAME, FIRST and LAST, for each.
  std::vector<std::vector<std::string>> sweeps;
};

struct StatOptions : CommonOptions {
  bool no_plot = false, no_comparison = false, quiet = false, separate_bars = false;
  bool welch = false, rank = false;
  int column = 1;
  int width = 0;
  std::string delimiters, decimal, measure = "elapsed";
  std::vector<std::string> names;
};

/// The arguments after the command's name.
using Arguments = std::span<const char* const>;

// Each returns nothing if it printed help, and throws Failure at a mistake.

std::optional<CommonOptions> parse_list_options(Arguments arguments);
std::optional<RunOptions> parse_run_options(Arguments arguments);
std::optional<CompareOptions> parse_compare_options(Arguments arguments);
std::optional<StatOptions> parse_stat_options(Arguments arguments);

}  // namespace spry::bench
