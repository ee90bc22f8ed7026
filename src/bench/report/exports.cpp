// hyperfine's summary table, for the pages and scripts that were made for it.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "bench/report/formats.hpp"
#include "bench/support/strings.hpp"

namespace spry::bench {
namespace {

/// The ratio to the fastest, with the deviation that the two deviations give it.
std::string relative_time(const Summary& own, const Summary& fastest, bool is_fastest) {
  const double ratio = own.mean / fastest.mean;
  if (is_fastest || own.count < 2) return fmt::format("{:.2f}", ratio);
  return fmt::format(
      "{:.2f} ± {:.2f}", ratio,
      ratio * std::hypot(own.deviation / own.mean, fastest.deviation / fastest.mean));
}

Table summary_table(const Report& report) {
  std::vector<std::pair<const Result*, Summary>> rows;
  for (const Result& result : report.results)
    rows.emplace_back(&result, summarize(result.points()));
  const auto is_faster = [](const auto& a, const auto& b) { return a.second.mean < b.second.mean; };
  const TimeUnit unit = report.time_unit.value_or(time_units[rows[0].second.mean < 1 ? 1 : 0]);
  if (report.sorts_by_time) std::stable_sort(rows.begin(), rows.end(), is_faster);
  const auto fastest = *std::min_element(rows.begin(), rows.end(), is_faster);
  const auto number = [&](double seconds) {
    return fmt::format("{:.{}f}", seconds * unit.per_second, unit.per_second == 1 ? 3 : 1);
  };
  const auto heading = [&](const char* name) { return fmt::format("{} [{}]", name, unit.symbol); };
  Table table{
      "",
      {{"Command", false}, {heading("Mean")}, {heading("Min")}, {heading("Max")}, {"Relative"}}};
  for (const auto& [result, summary] : rows) {
    table.rows.push_back(
        {printable(result->name),
         number(summary.mean) + (summary.count < 2 ? "" : " ± " + number(summary.deviation)),
         number(summary.min), number(summary.max),
         relative_time(summary, fastest.second, result == fastest.first)});
  }
  return table;
}

/// `code` marks up a command so that it stays text.
std::string barred_table(const Report& report, std::string_view rule,
                         std::string (*code)(const std::string&)) {
  const Table table = summary_table(report);
  std::string text;
  for (const Column& column : table.columns) text += "| " + column.heading + ' ';
  text += fmt::format("|\n{}\n", rule);
  for (const std::vector<std::string>& row : table.rows) {
    text +=
        fmt::format("| {} | {} | {} | {} | {} |\n", code(row[0]), row[1], row[2], row[3], row[4]);
  }
  return text;
}

std::string markdown_code(const std::string& text) {
  std::string fence = "`";
  while (text.find(fence) != std::string::npos) fence += '`';
  return fmt::format("{0}{1}{2}{1}{0}", fence, fence.size() > 1 ? " " : "",
                     escaped(text, {{'|', "\\|"}}));
}

/// Org's verbatim text can hold neither a bar nor its own end, so such a command goes in entities.
std::string org_code(const std::string& text) {
  const bool ends_early = std::adjacent_find(text.begin(), text.end(), [](char c, char next) {
                            return c == '=' && std::ispunct(next & 0xFF) + (next == ' ') != 0;
                          }) != text.end();
  if (!ends_early && text.find('|') == std::string::npos) return '=' + text + '=';
  // A space of no width keeps a mark from being read as one.
  std::string plain;
  for (const char c : text) {
    plain += c == '|' ? "\\vert{}" : std::string(1, c);
    if (std::string_view("\\=~*/_+^$[<@{:").find(c) != std::string_view::npos) plain += "\u200B";
  }
  return plain;
}

}  // namespace

std::string to_summary_markdown(const Report& report) {
  return barred_table(report, "|:---|---:|---:|---:|---:|", markdown_code);
}

std::string to_summary_org(const Report& report) {
  return barred_table(report, "|--+--+--+--+--|", org_code);
}

std::string to_summary_asciidoc(const Report& report) {
  const Table table = summary_table(report);
  std::string text = "[cols=\"<,>,>,>,>\"]\n|===\n";
  for (const Column& column : table.columns) text += "| " + column.heading + '\n';
  for (const std::vector<std::string>& row : table.rows) {
    text += fmt::format("\n| `pass:c[{}]`\n", escaped(row[0], {{'|', "\\|"}, {']', "\\]"}}));
    for (std::size_t i = 1; i < row.size(); ++i) text += "| " + row[i] + '\n';
  }
  return text + "|===\n";
}

std::string to_summary_csv(const Report& report) {
  std::set<std::string> names;
  for (const Result& result : report.results) {
    for (const Parameter& each : result.parameters) names.insert(each.name);
  }
  const auto cell = [](const std::string& text) {
    const std::string quoted = csv_text(text);
    const bool is_plain = quoted.size() == text.size() + 2 && text.find(',') == std::string::npos;
    return is_plain || parse_number(text) ? text : quoted;
  };
  std::string text = "command,mean,stddev,median,user,system,min,max";
  for (const std::string& name : names) text += ',' + cell("parameter_" + name);
  for (const Result& result : report.results) {
    const Summary summary = summarize(result.points());
    text +=
        fmt::format("\n{},{},{},{},{},{},{},{}", cell(result.name), summary.mean, summary.deviation,
                    central_median(result.points()), result.mean(&Sample::user),
                    result.mean(&Sample::system), summary.min, summary.max);
    for (const std::string& name : names) {
      text += ',';
      for (const Parameter& each : result.parameters)
        text += each.name == name ? cell(each.value) : "";
    }
  }
  return text + '\n';
}

}  // namespace spry::bench
