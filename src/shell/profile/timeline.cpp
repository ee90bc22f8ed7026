#include "shell/profile/timeline.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace spry::profile {
namespace {

Span span_from(const Record& record) {
  Span span;
  span.kind = record.kind;
  span.pid = record.pid;
  span.start = record.time;
  span.name = record.kind == Kind::fork ? "subshell" : record.name;
  span.reason = record.reason;
  span.command = record.command;
  if (record.kind == Kind::shell) return span;
  span.child = record.relative;
  span.place = place_of(record);
  return span;
}

}  // namespace

std::string place_of(const Record& record) {
  if (record.line == 0) return concatenate({record.file, " (reading and parsing)"});
  return concatenate({record.file, ":", Decimal(record.line)});
}

void Timeline::end(Span& span, std::optional<std::int64_t> time) {
  if (time && *time >= span.start) span.duration = *time - span.start;
  ended_.push_back(std::exchange(span, {}));
}

void Timeline::add_child(Span span) {
  if (span.child == 0) return end(span, std::nullopt);
  std::vector<Span>& lanes = processes_[span.pid].children;
  const auto index =
      static_cast<std::size_t>(std::ranges::find(lanes, 0, &Span::child) - lanes.begin());
  if (index == lanes.size()) lanes.emplace_back();
  span.lane = index + 1;
  lanes[index] = std::move(span);
}

/// What began before `since` belongs to an earlier process that had the same pid. An exec ends the
/// shell, but not the programs that led to that shell.
void Timeline::end_own(std::int64_t pid, std::int64_t since, std::int64_t time, bool is_exec) {
  std::vector<Span>& own = processes_[pid].own;
  for (; !own.empty() && (!is_exec || own.back().kind == Kind::shell); own.pop_back()) {
    end(own.back(), own.back().start >= since ? std::optional(time) : std::nullopt);
  }
}

/// Pids are used again, but a shell that an exec led to starts soon after it.
void Timeline::forget_earlier_process(const Record& shell) {
  constexpr std::int64_t longest_exec = 1'000'000'000;
  const std::vector<Span>& own = processes_[shell.pid].own;
  if (own.empty()) return;
  if (own.back().kind == Kind::exec && shell.time - own.back().start < longest_exec) return;
  end_own(shell.pid, shell.time, shell.time, false);
}

void Timeline::reap(const Record& record) {
  std::vector<Span>& lanes = processes_[record.pid].children;
  const auto child = std::ranges::find(lanes, record.relative, &Span::child);
  if (child == lanes.end() || record.relative == 0) return;
  child->status = record.status;
  end_own(record.relative, child->start, record.time, false);
  end(*child, record.time);
}

const std::vector<Span>& Timeline::add(const Record& record) {
  ended_.clear();
  if (record.kind == Kind::time || record.kind == Kind::utility || record.kind == Kind::avoided)
    return ended_;
  earliest_ = std::min(earliest_.value_or(record.time), record.time);
  latest_ = std::max(latest_, sum(record.time, record.duration));
  switch (record.kind) {
    case Kind::shell:
      forget_earlier_process(record);
      processes_[record.pid].own.push_back(span_from(record));
      break;
    case Kind::exec:
      end_own(record.pid, 0, record.time, true);
      processes_[record.pid].own.push_back(span_from(record));
      break;
    case Kind::spawn:
    case Kind::fork: add_child(span_from(record)); break;
    case Kind::reap: reap(record); break;
    case Kind::exit: end_own(record.pid, 0, record.time, false); break;
    default: ended_.emplace_back(span_from(record)).duration = record.duration;
  }
  return ended_;
}

const std::vector<Span>& Timeline::finish() {
  ended_.clear();
  for (auto& [pid, process] : processes_) {
    for (Span& span : process.own) end(span, std::nullopt);
    for (Span& span : process.children) {
      if (span.child != 0) end(span, std::nullopt);
    }
  }
  processes_.clear();
  return ended_;
}

}  // namespace spry::profile
