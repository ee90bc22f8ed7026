#include <fmt/core.h>

#include <algorithm>

#include "base/utf8.hpp"
#include "bench/report/formats.hpp"
#include "bench/support/strings.hpp"

namespace spry::bench {
namespace {

using Row = std::vector<std::string>;

/// The headings, and then the rows.
std::vector<Row> lines_of(const Table& table) {
  std::vector<Row> lines(1);
  for (const Column& column : table.columns) lines[0].push_back(column.heading);
  lines.insert(lines.end(), table.rows.begin(), table.rows.end());
  return lines;
}

void pad_columns(std::vector<Row>& lines, const std::vector<Column>& columns) {
  for (std::size_t i = 0; i < columns.size(); ++i) {
    std::size_t width = 0;
    for (const Row& line : lines) width = std::max(width, utf8::count_characters(line[i]));
    for (Row& line : lines) {
      line[i].insert(columns[i].numeric ? 0 : line[i].size(),
                     width - utf8::count_characters(line[i]), ' ');
    }
  }
}

std::string join(const Row& cells, std::string_view separator) {
  std::string text;
  for (const std::string& cell : cells) {
    if (&cell != cells.data()) text += separator;
    text += cell;
  }
  return text;
}

std::string markdown_escaped(std::string_view text) {
  std::string result;
  for (const char c : text) {
    if (std::string_view("\\`*_[]<>|&~$!#").find(c) != std::string_view::npos) result += '\\';
    result += c;
  }
  return result;
}

std::string markdown_table(const Table& table) {
  std::vector<Row> lines = lines_of(table);
  Row rule;
  for (Row& line : lines) std::transform(line.begin(), line.end(), line.begin(), markdown_escaped);
  for (const Column& column : table.columns) rule.emplace_back(column.numeric ? "--:" : ":--");
  lines.insert(lines.begin() + 1, rule);
  pad_columns(lines, table.columns);
  std::string text;
  for (const Row& line : lines) text += "| " + join(line, " | ") + " |\n";
  return text;
}

std::string csv_ratio(const Report& report, const Result& result) {
  for (const Comparison& each : report.comparisons) {
    if (each.name != result.name) continue;
    return fmt::format("{},{:.9g},{:.9g},{:.9g}", csv_text(each.baseline), each.ratio.value,
                       each.ratio.low, each.ratio.high);
  }
  return ",,,";
}

}  // namespace

/// A spreadsheet takes a cell that starts with one of these for a formula, even in quotes. One
/// that splits at semicolons sees a cell after each of those too.
std::string csv_text(std::string_view text) {
  std::string safe;
  bool at_start = true;
  for (const char c : printable(text)) {
    if (at_start && std::string_view("=+-@").find(c) != std::string_view::npos) safe += '\'';
    at_start = c == ';' || (at_start && (c == ' ' || c == '"'));
    safe += c;
  }
  return '"' + escaped(safe, {{'"', "\"\""}}) + '"';
}

std::string align(const Table& table) {
  std::vector<Row> lines = lines_of(table);
  pad_columns(lines, table.columns);
  std::string text;
  for (const Row& line : lines) {
    const std::string joined = join(line, "  ");
    text += joined.substr(0, joined.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

std::string to_text(const Report& report, bool colour) {
  constexpr int bold = 1;
  constexpr int yellow = 33;
  const auto styled = [colour](int style, const std::string& line) {
    return (colour ? fmt::format("\x1B[{}m{}\x1B[0m", style, line) : line) + '\n';
  };
  std::string text = provenance(report) + '\n';
  for (const Table& table : all_tables(report)) {
    text += '\n' + styled(bold, table.title) + align(table);
  }
  const std::vector<std::string> lines = remarks(report);
  if (!lines.empty()) text += '\n';
  for (const std::string& line : lines) {
    text += line.starts_with("Warning") ? styled(yellow, line) : line + '\n';
  }
  return text;
}

std::string to_markdown(const Report& report) {
  Row blocks;
  if (report.is_timed()) blocks.push_back(markdown_escaped(provenance(report)) + '\n');
  for (const Table& table : all_tables(report)) {
    blocks.push_back("### " + table.title + "\n\n" + markdown_table(table));
  }
  std::string list;
  for (const std::string& line : remarks(report)) list += "- " + markdown_escaped(line) + '\n';
  if (!list.empty()) blocks.push_back(list);
  return join(blocks, "\n");
}

std::string to_csv(const Report& report) {
  const auto resources = std::span(measures).subspan(1);
  std::string text = "name,group,operations,samples,mean,deviation,min,median,max";
  for (const Measure& measure : resources) text += fmt::format(",{}", measure.name);
  text += ",baseline,ratio,ratio_low,ratio_high\n";
  for (const Result& result : report.results) {
    const Summary summary = summarize(result.points());
    text += fmt::format("{},{},{},{},{:.9g},{:.9g},{:.9g},{:.9g},{:.9g},", csv_text(result.name),
                        result.group, result.operations, summary.count, summary.mean,
                        summary.deviation, summary.min, summary.median, summary.max);
    for (const Measure& measure : resources) {
      std::vector<double> values = result.per_operation(measure.member);
      if (measure.optional) std::erase(values, 0.0);
      text += values.empty() ? "," : fmt::format("{:.9g},", summarize(values).mean);
    }
    text += csv_ratio(report, result) + '\n';
  }
  return text;
}

}  // namespace spry::bench
