// The only file that includes CLI11, which is slow to compile.
#include "bench/cli/options.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <cstring>

#include "bench/support/failure.hpp"
#include "bench/support/strings.hpp"

namespace spry::bench {
namespace {

constexpr double most_seconds = 1e7;
constexpr double most_count = 1e9;

class Parser {
 public:
  Parser(const char* command, const char* operands, const char* description)
      : command_(command), app_(description, fmt::format("spry-bench {} {}", command, operands)) {
    // CLI11 would take an operand in brackets, such as `[ -f x ]`, for a list.
    app_.allow_extras();
    app_.get_formatter()->column_width(column_width);
  }

  void flag(const char* names, bool& value, const char* help) {
    add(names, "", help, [&value](const std::string&) { value = true; })->expected(0);
  }

  void text(const char* names, const char* form, std::string& value, const char* help) {
    add(names, form, help, [names, &value](const std::string& given) {
      if (given.empty()) fail("{} cannot be empty", names);
      value = given;
    });
  }

  void list(const char* names, const char* form, std::vector<std::string>& values,
            const char* help) {
    add(names, form, help, [&values](const std::string& given) { values.push_back(given); });
  }

  template <typename Number>
  void number(const char* names, const char* form, Number& value, double least, double most,
              const char* help) {
    add(names, form, help, [=, &value](const std::string& given) {
      const bool percent = given.ends_with('%') && std::string_view(form) == "PERCENT";
      const auto read = parse_number(given.substr(0, given.size() - (percent ? 1 : 0)));
      if (!read || *read < least || *read > most || static_cast<Number>(*read) != *read) {
        fail("{} {}: expected a{} number from {} to {}", names, printable(given),
             std::is_integral_v<Number> ? " whole" : "", least, most);
      }
      value = static_cast<Number>(*read);
    });
  }

  /// For the help alone.
  void mention(const char* names, const char* form, const char* help) {
    add(names, form, help, [=](const std::string&) { fail("{}: expected {}", names, form); });
  }

  /// Whether `word` is an option that takes the next word as its value.
  bool takes_value(const std::string& word) const {
    const CLI::Option* option = word.starts_with('-') ? app_.get_option_no_throw(word) : nullptr;
    return option != nullptr && option->get_expected_min() > 0;
  }

  /// False if it printed help.
  bool parse(Arguments arguments, std::vector<std::string>& operands) {
    try {
      app_.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));
    } catch (const CLI::CallForHelp&) {
      fmt::print("{}", app_.help());
      return false;
    } catch (const CLI::ParseError& error) {
      fail("{}; see spry-bench {} --help", error.what(), command_);
    }
    bool options_ended = false;
    for (const std::string& word : app_.remaining()) {
      if (options_ended || word.size() < 2 || word[0] != '-') {
        operands.push_back(word);
      } else if (word == "--") {
        options_ended = true;
      } else {
        fail("unknown option {}; see spry-bench {} --help", printable(word), command_);
      }
    }
    return true;
  }

 private:
  static constexpr std::size_t column_width = 34;

  CLI::Option* add(const char* names, const char* form, const char* help,
                   const std::function<void(const std::string&)>& take) {
    const CLI::callback_t take_each = [take](const CLI::results_t& values) {
      for (const std::string& value : values) take(value);
      return true;
    };
    return app_.add_option(names, take_each, help)->type_name(form)->take_all();
  }

  const char* command_;
  CLI::App app_;
};

void add_common(Parser& parser, CommonOptions& options) {
  parser.number("-c,--confidence", "PERCENT", options.confidence, 50, 99.9999,
                "Confidence level (95)");
  parser.text("--json", "FILE", options.json, "Save all samples; - is standard output");
  parser.text("--csv", "FILE", options.csv, "Write a row for each result");
  parser.text("--markdown", "FILE", options.markdown, "Write the tables");
  parser.text("--html", "FILE", options.html, "Write a self-contained page with charts");
}

void add_timing(Parser& parser, TimingOptions& options) {
  parser.text("--cpu", "LIST", options.cpus, "Keep to these CPUs, such as 0,2-3");
  parser.number("--timeout", "SECONDS", options.timeout, 0.001, most_seconds,
                "Count a longer run as a failure");
  parser.flag("-i,--ignore-failure", options.ignore_failure, "Carry on after a failure");
  add_common(parser, options);
}

void add_hyperfine_options(Parser& parser, CompareOptions& options) {
  parser.number("--runs", "N", options.runs, 1, most_count, "Take exactly N rounds");
  parser.number("-m,--min-runs", "N", options.min_runs, 1, most_count, "Take at least N rounds");
  parser.number("-M,--max-runs", "N", options.max_runs, 1, most_count, "Take at most N rounds");
  parser.flag("-N", options.no_shell, "Never use a shell");
  parser.text("-s,--setup", "COMMAND", options.setup, "Run before all the runs of each command");
  parser.text("--cleanup", "COMMAND", options.cleanup, "Run after all the runs of each command");
  parser.list("-C,--conclude", "COMMAND", options.conclude, "Run after each run");
  parser.mention("--parameter-list", "NAME A,B,...", "Like --parameter; -L takes this form too");
  parser.mention("-P,--parameter-scan", "NAME FIRST LAST", "Like --scan");
  parser.text("-D,--parameter-step-size", "STEP", options.step, "For -P (1)");
  parser.text("--reference", "COMMAND", options.reference, "Compare all with this");
  parser.text("--reference-name", "NAME", options.reference_name, "Name it");
  parser.text("--input", "null|FILE", options.input, "The commands' input");
  parser.list("--output", "null|pipe|inherit|FILE", options.outputs, "Where their output goes");
  parser.flag("--show-output", options.show_output, "Show their output and errors");
  parser.text("--style", "STYLE", options.style, "auto, basic, full, nocolor, color or none");
  parser.text("-u,--time-unit", "UNIT", options.time_unit, "second, millisecond or microsecond");
  parser.text("--sort", "ORDER", options.sort, "Of exported tables: auto, command or mean-time");
  parser.text("--export-json", "FILE", options.export_json, "--json, with hyperfine's keys too");
  parser.text("--export-csv", "FILE", options.export_csv, "Write hyperfine's columns");
  parser.text("--export-markdown", "FILE", options.export_markdown, "Write hyperfine's table");
  parser.text("--export-asciidoc", "FILE", options.export_asciidoc, "The same, in AsciiDoc");
  parser.text("--export-orgmode", "FILE", options.export_org, "The same, for Org mode");
}

/// How many words after `rest[0]` describe a sweep in hyperfine's way. Our own -L has an `=`.
std::size_t sweep_length(Arguments rest) {
  const std::string_view word = rest[0];
  if (word == "-P" || word == "--parameter-scan") return 3;
  const bool is_ours = rest.size() < 2 || std::strchr(rest[1], '=') != nullptr;
  return word == "--parameter-list" || (word == "-L" && !is_ours) ? 2 : 0;
}

/// Takes out what CLI11 would misread: options with several values, or an optional one.
std::vector<const char*> take_hyperfine_forms(const Parser& parser, Arguments rest,
                                              CompareOptions& options) {
  constexpr std::string_view ignoring = "--ignore-failure=";
  std::vector<const char*> left;
  while (!rest.empty() && rest[0] != std::string_view("--")) {
    const std::string word = rest[0];
    std::size_t values = sweep_length(rest);
    if (values > 0) {
      if (values >= rest.size())
        fail("{} needs {} values; see spry-bench compare --help", word, values);
      // hyperfine varies the first parameter fastest.
      options.sweeps.emplace(options.sweeps.begin(), &rest[1], &rest[1] + values);
    } else if (word.starts_with(ignoring) || word.starts_with("-i=")) {
      options.ignored_statuses = word.substr(word.find('=') + 1);
    } else {
      values = rest.size() > 1 && parser.takes_value(word) ? 1 : 0;
      left.insert(left.end(), rest.data(), rest.data() + 1 + values);
    }
    rest = rest.subspan(1 + values);
  }
  left.insert(left.end(), rest.begin(), rest.end());
  return left;
}

template <typename Options>
std::optional<Options> finish(Parser& parser, Arguments arguments, Options& options) {
  if (!parser.parse(arguments, options.operands)) return std::nullopt;
  return options;
}

}  // namespace

std::optional<CommonOptions> parse_list_options(Arguments arguments) {
  CommonOptions options;
  Parser parser("list", "[NAME|GROUP...]", "Lists the cases, and what one operation of each is.");
  return finish(parser, arguments, options);
}

std::optional<RunOptions> parse_run_options(Arguments arguments) {
  RunOptions options;
  Parser parser("run", "[NAME|GROUP...]", "Measures what processes cost on this machine.");
  parser.flag("--quick", options.quick, "Take 5 samples of 0.01 s");
  parser.number("-r,--rounds", "N", options.rounds, 1, most_count, "Samples of each case (20)");
  parser.number("--sample-time", "SECONDS", options.sample_time, 1e-4, 3600,
                "The length of a sample (0.05)");
  add_timing(parser, options);
  return finish(parser, arguments, options);
}

std::optional<CompareOptions> parse_compare_options(Arguments arguments) {
  CompareOptions options;
  Parser parser("compare", "'COMMAND'...",
                "Times commands in interleaved rounds, and compares each with the first.");
  parser.number("-r,--rounds", "N", options.rounds, 1, most_count, "Stop after N rounds at most");
  parser.number("--precision", "PERCENT", options.precision, 0, 100,
                "Stop when the intervals are this tight (1); 0 for never");
  parser.number("--max-time", "SECONDS", options.max_time, 0.001, most_seconds,
                "Stop after this long (10, unless --rounds is given)");
  parser.number("-w,--warmup", "N", options.warmup, 0, most_count, "Rounds that do not count (3)");
  parser.text("-S,--shell", "PROGRAM", options.shell,
              "Run each command as PROGRAM -c COMMAND (/bin/sh, if one needs it)");
  parser.list("-p,--prepare", "COMMAND", options.prepare,
              "Run by /bin/sh before each run; give one, or one per command");
  parser.list("-e,--env", "[N:]NAME=VALUE", options.environment,
              "Set a variable for all commands, or for the Nth");
  parser.list("-L,--parameter", "NAME=A,B,...", options.parameter_lists,
              "Put each value in place of {NAME}");
  parser.list("--scan", "NAME=FIRST:LAST[:STEP]", options.parameter_scans,
              "Put each number in place of {NAME}");
  parser.list("-n,--name,--command-name", "NAME", options.names, "Name the commands, in order");
  parser.number("--fail-if-slower", "PERCENT", options.fail_if_slower, 0, most_count,
                "Exit with 1 if one is shown to be slower than the first by more");
  add_timing(parser, options);
  add_hyperfine_options(parser, options);
  return finish(parser, take_hyperfine_forms(parser, arguments, options), options);
}

std::optional<StatOptions> parse_stat_options(Arguments arguments) {
  StatOptions options;
  Parser parser("stat", "[FILE...]",
                "Compares columns of numbers, or saved results, as ministat does.");
  parser.flag("-A", options.no_plot, "No plot");
  parser.flag("-n", options.no_comparison, "No plot and no comparison");
  parser.flag("-q", options.quiet, "No names and no headings");
  parser.flag("-s", options.separate_bars, "A line of the plot for each set's bar");
  parser.number("-C,--column", "N", options.column, 1, most_count, "The column to read (1)");
  parser.text("-d,--delimiters", "CHARACTERS", options.delimiters, "What lies between columns");
  parser.number("-w,--width", "N", options.width, 2, 10000, "Of the plot (the terminal's, or 74)");
  parser.flag("--welch", options.welch, "Welch's test, for unequal variances");
  parser.flag("--rank", options.rank, "The Mann-Whitney rank test");
  parser.text("--decimal", "point|comma", options.decimal, "The decimal mark");
  parser.list("--name", "PATTERN", options.names, "Take only these of the saved results");
  parser.text("--measure", "KEY", options.measure, "Of saved samples: elapsed, user, system...");
  add_common(parser, options);
  return finish(parser, arguments, options);
}

}  // namespace spry::bench
