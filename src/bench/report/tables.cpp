#include "bench/report/tables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "bench/support/strings.hpp"

namespace spry::bench {
namespace {

std::string four_digits(double value) {
  const double size = std::abs(value);
  const int decimals = size < 9.9995 ? 3 : size < 99.995 ? 2 : size < 999.95 ? 1 : 0;
  return fmt::format("{:.{}f}", value, decimals);
}

std::string percent(double part, double whole, int decimals) {
  return whole == 0 ? "-" : fmt::format("{:.{}f}%", 100 * std::abs(part / whole), decimals);
}

bool any_has(std::span<const Result> group, double Sample::*measure) {
  return std::any_of(group.begin(), group.end(),
                     [measure](const Result& result) { return result.mean(measure) > 0; });
}

/// Builds a table a cell at a time, so that each heading stands beside its content.
class RowWriter {
 public:
  explicit RowWriter(Table& table) : table_(table) { table_.rows.emplace_back(); }

  void text(std::string heading, std::string_view cell) { add({std::move(heading), false}, cell); }
  void number(std::string heading, std::string_view cell) { add({std::move(heading)}, cell); }

 private:
  void add(Column column, std::string_view cell) {
    if (table_.rows.size() == 1) table_.columns.push_back(std::move(column));
    table_.rows.back().push_back(printable(cell));
  }

  Table& table_;
};

void write_resources(RowWriter& row, const Report& report, const Result& result,
                     std::span<const Result> group) {
  const double user = result.mean(&Sample::user);
  const double system = result.mean(&Sample::system);
  const double faults = result.mean(&Sample::minor_faults) + result.mean(&Sample::major_faults);
  const double switches =
      result.mean(&Sample::voluntary_switches) + result.mean(&Sample::involuntary_switches);
  row.number("User", format_point(report, user));
  row.number("System", format_point(report, system));
  row.number("Sys%", percent(system, user + system, 0));
  row.number("Faults", fmt::format("{:.1f}", faults));
  row.number("Switches", fmt::format("{:.2f}", switches));
  if (any_has(group, &Sample::stalled)) {
    const double stalled = result.mean(&Sample::stalled);
    row.number("Stalled", stalled > 0 ? format_duration(stalled) : "-");
  }
  if (any_has(group, &Sample::peak_memory)) {
    const double peak = summarize(result.per_operation(&Sample::peak_memory)).max;
    row.number("Peak", peak > 0 ? fmt::format("{:.1f} MiB", peak / (1 << 20)) : "-");
  }
}

}  // namespace

std::string format_duration(double seconds) {
  if (seconds == 0) return "0";
  for (const char* unit : {"s", "ms", "µs"}) {
    if (std::abs(seconds) >= 0.99995) return fmt::format("{} {}", four_digits(seconds), unit);
    seconds *= 1000;
  }
  return four_digits(seconds) + " ns";
}

std::string format_point(const Report& report, double value) {
  if (const auto& unit = report.time_unit) {
    return fmt::format("{} {}", four_digits(value * unit->per_second), unit->symbol);
  }
  return report.is_timed() ? format_duration(value) : fmt::format("{:.6g}", value);
}

std::string verdict(const Comparison& comparison) {
  if (!comparison.different) return "no difference shown";
  const double ratio = comparison.ratio.value;
  const double factor = std::max(ratio, 1 / ratio);
  const char* const direction = ratio < 1 ? "faster" : "slower";
  if (factor >= 2) return fmt::format("{:.1f} times {}", factor, direction);
  return fmt::format("{} {}", percent(ratio - 1, 1, 1), ratio < 1 ? "less time" : "more time");
}

std::string confidence_label(const Report& report) {
  return fmt::format("{:g}%", 100 * report.confidence);
}

std::vector<std::span<const Result>> groups_of(const Report& report) {
  std::vector<std::span<const Result>> groups;
  for (auto start = report.results.begin(); start != report.results.end();) {
    const auto end = std::find_if(start, report.results.end(),
                                  [&](const Result& each) { return each.group != start->group; });
    groups.emplace_back(start, end);
    start = end;
  }
  return groups;
}

Table results_table(const Report& report, std::span<const Result> group) {
  const bool commands = report.command == "compare";
  Table table{commands ? "Time per run" : report.is_timed() ? "Time per operation" : "Data", {}};
  if (!group[0].group.empty()) table.title += ": " + group[0].group;
  for (const Result& result : group) {
    const Summary summary = summarize(result.points());
    RowWriter row(table);
    row.text(commands ? "Command" : "Name", result.name);
    if (report.command != "run") row.number("N", std::to_string(summary.count));
    row.number(report.is_timed() ? "Elapsed" : "Mean", format_point(report, summary.mean));
    row.number("±", summary.count < 2
                        ? "-"
                        : percent(margin_of_mean(summary, report.confidence), summary.mean, 1));
    row.number("Median", format_point(report, summary.median));
    if (report.command != "run") {
      row.number("Min", format_point(report, summary.min));
      row.number("Max", format_point(report, summary.max));
      row.number("Deviation", summary.count < 2 ? "-" : format_point(report, summary.deviation));
    }
    if (report.is_timed()) write_resources(row, report, result, group);
  }
  return table;
}

Table ratios_table(const Report& report) {
  Table table{"Ratios", {}};
  for (const Comparison& comparison : report.comparisons) {
    const auto [value, low, high] = comparison.ratio;
    const auto format = [](double ratio) {
      return std::abs(ratio) < 0.1 ? fmt::format("{:#.3g}", ratio) : four_digits(ratio);
    };
    RowWriter row(table);
    row.text("Name", comparison.name);
    row.text("Against", comparison.baseline);
    row.number("Ratio", format(value));
    row.number(confidence_label(report) + " interval", format(low) + " to " + format(high));
    row.text("Verdict", report.is_timed() || !comparison.different ? verdict(comparison)
                        : value < 1                                ? "smaller"
                                                                   : "larger");
  }
  return table;
}

Table derived_table(const Report& report) {
  Table table{"Derived costs", {}};
  for (const DerivedCost& cost : report.derived) {
    RowWriter row(table);
    row.text("Cost of", cost.name);
    row.number("Time", format_duration(cost.seconds.value));
    row.number("±", format_duration(cost.seconds.high - cost.seconds.value));
    row.text("From", cost.method + (cost.seconds.excludes(0) ? "" : " (lost in the noise)"));
  }
  return table;
}

std::vector<Table> all_tables(const Report& report) {
  std::vector<Table> tables;
  for (const auto group : groups_of(report)) tables.push_back(results_table(report, group));
  if (!report.comparisons.empty()) tables.push_back(ratios_table(report));
  if (!report.derived.empty()) tables.push_back(derived_table(report));
  return tables;
}

std::string provenance(const Report& report) {
  if (!report.is_timed()) return "";
  return printable(report.machine.description()) + ", " + report.date;
}

std::vector<std::string> remarks(const Report& report) {
  std::vector<std::string> lines;
  if (report.command == "run") {
    lines.push_back(fmt::format("System share of processor time, averaged over the cases: {:.0f}%",
                                100 * report.system_share()));
  }
  for (const std::string& note : report.notes) lines.push_back("Note: " + printable(note));
  for (const std::string& each : report.warnings) lines.push_back("Warning: " + printable(each));
  return lines;
}

}  // namespace spry::bench
