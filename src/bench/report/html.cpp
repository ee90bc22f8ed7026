#include <fmt/core.h>

#include <algorithm>

#include "bench/report/charts.hpp"
#include "bench/report/formats.hpp"

namespace spry::bench {
namespace {

constexpr std::string_view head = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>spry-bench</title>
<style>
:root { color-scheme: light dark; --ink: #1c2128; --soft: #59636e; --rule: #d8dee4; --paper: #fff }
@media (prefers-color-scheme: dark) {
  :root { --ink: #e6edf3; --soft: #9da7b3; --rule: #353c45; --paper: #14181d }
}
body { font: 14px/1.45 system-ui, sans-serif; color: var(--ink); background: var(--paper);
       max-width: 1320px; margin: 2em auto; padding: 0 1em }
h2 { font-size: 1.2em; margin: 2em 0 .5em }
p { color: var(--soft) }
.wide { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: 3px 8px; text-align: left; border-bottom: 1px solid var(--rule) }
td { max-width: 32em; overflow-wrap: anywhere }
td:first-child { min-width: 8em }
td svg { max-width: 100%; min-width: 200px; height: auto }
.number { text-align: right; white-space: nowrap }
svg { display: block; fill: currentColor }
svg text { font-size: 11px; fill: var(--soft) }
.grid { stroke: var(--rule) }
.mark { stroke: var(--ink) }
.curve { stroke: currentColor; stroke-width: 2 }
figure { display: inline-block; vertical-align: top; max-width: 100%; margin: 1.5em 2em 0 0 }
figure svg { max-width: 100%; height: auto }
figure ul { display: flex; flex-wrap: wrap; gap: 0 1.5em; max-width: 470px; margin: 0;
            list-style: '\25CF\A0' inside }
figure li span { color: var(--ink) }
.same { color: var(--soft) }
svg, .c0 { color: #3987c9 } .c1 { color: #d55e00 } .c2 { color: #009e73 } .c3 { color: #cc79a7 }
.c4 { color: #c9a000 } .c5 { color: #8a6fdf } .c6 { color: #8b949e }
</style>
</head>
<body>
)";

/// `charts` is empty, or has one for each row, to go in a last column under `chart_heading`.
std::string html_table(const Table& table, std::string_view chart_heading = "",
                       const std::vector<std::string>& charts = {}) {
  const auto cell = [&](const char* tag, std::size_t column, std::string_view text) {
    return fmt::format("<{0}{1}>{2}</{0}>", tag,
                       table.columns[column].numeric ? " class=\"number\"" : "",
                       html_escaped(text));
  };
  std::string html =
      fmt::format("<h2>{}</h2>\n<div class=\"wide\"><table>\n<tr>", html_escaped(table.title));
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    html += cell("th", i, table.columns[i].heading);
  }
  if (!charts.empty()) html += fmt::format("<th>{}</th>", chart_heading);
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    html += "</tr>\n<tr>";
    for (std::size_t i = 0; i < table.columns.size(); ++i) {
      html += cell("td", i, table.rows[row][i]);
    }
    if (!charts.empty()) html += "<td>" + charts[row] + "</td>";
  }
  return html + "</tr>\n</table></div>\n";
}

/// Moves the columns from `heading` on into a table of their own, after a copy of the names.
Table split_off(Table& table, std::string_view heading, std::string title) {
  const auto is_wanted = [heading](const Column& column) { return column.heading == heading; };
  const auto kept =
      std::find_if(table.columns.begin(), table.columns.end(), is_wanted) - table.columns.begin();
  Table rest = table;
  rest.title = std::move(title);
  const auto divide = [kept](auto& left, auto& right) {
    left.erase(left.begin() + kept, left.end());
    right.erase(right.begin() + 1, right.begin() + kept);
  };
  divide(table.columns, rest.columns);
  for (std::size_t row = 0; row < table.rows.size(); ++row) divide(table.rows[row], rest.rows[row]);
  return rest;
}

std::string results_section(const Report& report, std::span<const Result> group) {
  std::vector<double> ends;
  for (const Result& result : group) {
    const Range range = Range::of(result.points());
    ends.insert(ends.end(), {range.low, range.high});
  }
  // Cases lie orders of magnitude apart, so that on one axis each would be a single bar.
  const bool one_axis = report.command != "run";
  std::vector<std::string> charts;
  for (const Result& result : group) {
    const std::vector<double> points = result.points();
    charts.push_back(distribution_chart(report, points, Range::of(one_axis ? ends : points)));
  }
  // All the columns would leave the charts no room.
  Table times = results_table(report, group);
  const Table resources = split_off(times, "User", "Resources");
  return html_table(times, "Distribution and median", charts) +
         (report.is_timed() ? html_table(resources) : "") +
         curves_chart(group, &Sample::elapsed, "Elapsed time") +
         curves_chart(group, &Sample::stalled, "Time the parent is stalled");
}

std::string ratios_section(const Report& report) {
  std::vector<double> ends = {1};
  for (const Comparison& each : report.comparisons) {
    ends.insert(ends.end(), {each.ratio.low, each.ratio.high});
  }
  std::vector<std::string> charts;
  for (const Comparison& each : report.comparisons) {
    charts.push_back(ratio_chart(each, Range::of(ends)));
  }
  return html_table(ratios_table(report), "Interval; the line is at 1", charts);
}

}  // namespace

std::string to_html(const Report& report) {
  std::string html = fmt::format("{}<h1>spry-bench {}</h1>\n<p>{}</p>\n", head, report.command,
                                 html_escaped(provenance(report)));
  if (!report.derived.empty()) html += html_table(derived_table(report));
  for (const auto group : groups_of(report)) html += results_section(report, group);
  if (!report.comparisons.empty()) html += ratios_section(report);
  for (const std::string& line : remarks(report)) html += "<p>" + html_escaped(line) + "</p>\n";
  return html + "</body>\n</html>\n";
}

}  // namespace spry::bench
