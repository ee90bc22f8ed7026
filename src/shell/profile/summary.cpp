#include "shell/profile/summary.hpp"

#include <algorithm>
#include <span>
#include <vector>

#include "base/text.hpp"
#include "shell/profile/format.hpp"

namespace spry::profile {
namespace {

using Row = Summary::Row;

struct Column {
  std::string_view title;  // One that ends in "ms" is for a time.
  std::int64_t Row::*value;
};

constexpr Column place_columns[] = {{"shell ms", &Row::busy},
                                    {"waiting ms", &Row::waiting},
                                    {"spawns", &Row::spawns},
                                    {"forks", &Row::forks},
                                    {"in-process", &Row::calls}};
constexpr Column program_columns[] = {{"real ms", &Row::waiting},
                                      {"spawns", &Row::spawns},
                                      {"not timed", &Row::untimed},
                                      {"shell ms", &Row::busy},
                                      {"in-process", &Row::calls}};
constexpr Column fork_columns[] = {{"forks", &Row::forks}};
constexpr auto reason_columns = std::span(program_columns).first<2>();

constexpr std::size_t column_width = 11;

void append_cell(Buffer& output, std::string_view text) {
  output.push_back(' ');
  for (std::size_t used = text.size() + 1; used < column_width; ++used) output.push_back(' ');
  output.append(text);
}

bool comes_first(const Row* one, const Row* other) {
  const auto rank = [](const Row* row) {
    return std::pair(sum(row->busy, row->waiting), row->spawns + row->forks);
  };
  return rank(one) != rank(other) ? rank(one) > rank(other) : one->name < other->name;
}

void print_row(Buffer& output, const Row& row, std::span<const Column> columns) {
  for (const auto& [title, value] : columns) {
    if (title.ends_with("ms")) {
      append_cell(output, milliseconds(row.*value));
    } else {
      append_cell(output, Decimal(row.*value));
    }
  }
  output.append(concatenate({"  ", row.name, "\n"}));
  if (row.example.empty()) return;
  output.append(std::string(columns.size() * column_width + 4, ' ') + row.example + "\n");
}

void print_table(Buffer& output, std::string_view title, const NameTable<Row>& table,
                 std::span<const Column> columns, std::size_t most_rows) {
  std::vector<const Row*> rows;
  table.for_each([&](const Row& row) { rows.push_back(&row); });
  if (rows.empty()) return;
  std::sort(rows.begin(), rows.end(), comes_first);
  output.append(concatenate({"\n", title, "\n"}));
  for (const Column& column : columns) append_cell(output, column.title);
  output.push_back('\n');
  const std::size_t shown = std::min(rows.size(), most_rows);
  for (const Row* row : std::span(rows).first(shown)) print_row(output, *row, columns);
  if (shown == rows.size()) return;
  const Decimal more(static_cast<std::int64_t>(rows.size() - shown));
  output.append(concatenate({"  and ", more, " more; --top 0 shows all\n"}));
}

void count_in(Row& row, const Record& record) {
  row.busy = sum(row.busy, record.duration);
  row.waiting = sum(row.waiting, record.waiting);
  row.calls = sum(row.calls, record.calls);
  if (record.kind == Kind::spawn || record.kind == Kind::exec) ++row.spawns;
  if (record.kind == Kind::fork) ++row.forks;
}

}  // namespace

void Summary::add(const Record& record) {
  ledger_.add(record);
  if (record.kind == Kind::shell) ++shells_;
  for (const Kind kind : {Kind::shell, Kind::span, Kind::reap, Kind::exit, Kind::avoided}) {
    if (record.kind == kind) return;
  }
  const std::string place = place_of(record);
  count_in(total_, record);
  count_in(lines_.intern(place), record);
  count_in(functions_.intern(record.function.empty() ? "(no function)" : record.function), record);
  if (record.kind == Kind::utility) count_in(programs_.intern(record.name), record);
  if (record.kind == Kind::fork) {
    count_in(fork_reasons_.intern(concatenate({place, ": ", record.reason})), record);
  }
}

void Summary::add(const Span& span) {
  ledger_.add(span);
  if (span.kind == Kind::shell && !span.duration) ++unfinished_shells_;
  if (span.kind != Kind::spawn && span.kind != Kind::exec) return;
  Row& reason = program_reasons_.intern(concatenate({span.name, ": ", span.reason}));
  if (reason.example.empty()) reason.example = concatenate({span.place, ": ", span.command});
  for (Row* row : {&programs_.intern(span.name), &reason}) {
    ++row->spawns;
    if (!span.duration) ++row->untimed;
    row->waiting = sum(row->waiting, span.duration.value_or(0));
  }
}

void Summary::print(Buffer& output, std::int64_t elapsed, bool was_cut,
                    std::size_t most_rows) const {
  if (ledger_.is_complete()) output.append(ledger_.share_avoided());
  output.append(concatenate({counted(shells_, "shell"), " in ", milliseconds(elapsed), " ms: ",
                             counted(total_.spawns, "spawn"), ", ", counted(total_.forks, "fork"),
                             ", ", counted(total_.calls, "utility call"), " in-process\n"}));
  if (ledger_.is_complete()) ledger_.print_balance(output);
  if (was_cut || unfinished_shells_ > 0) {
    output.append("The profile is cut short: a shell was killed, or is still running.\n");
  }
  print_table(output, "By line", lines_, place_columns, most_rows);
  print_table(output, "By function", functions_, place_columns, most_rows);
  print_table(output, "By program", programs_, program_columns, most_rows);
  print_table(output, "Why subshells forked", fork_reasons_, fork_columns, most_rows);
  print_table(output, "Why real programs ran", program_reasons_, reason_columns, most_rows);
  if (ledger_.is_complete()) ledger_.print_advice(output);
}

}  // namespace spry::profile
