#include "shell/utilities/time/zone_rule.hpp"

#include "base/text.hpp"
#include "shell/utilities/text/lines.hpp"
#include "shell/utilities/time/calendar.hpp"

namespace spry::utilities {
namespace {

constexpr std::int64_t seconds_per_hour = 3600;

/// Notes the first fault and reads on, so that only the end needs a check.
class RuleReader {
 public:
  explicit RuleReader(std::string_view text) : rest_(text) {}

  bool has_ended_well() const { return is_sound_ && rest_.empty(); }
  bool is_at(char byte) const { return rest_.starts_with(byte); }

  std::string_view name() {
    const bool is_bracketed = skip('<');
    const auto belongs = [&](char byte) {
      return is_letter(byte) || (is_bracketed && (is_digit(byte) || byte == '+' || byte == '-'));
    };
    std::size_t size = 0;
    while (size < rest_.size() && belongs(rest_[size])) ++size;
    const std::string_view text = std::exchange(rest_, rest_.substr(size)).substr(0, size);
    is_sound_ &= size >= 3 && (!is_bracketed || skip('>'));
    return text;
  }

  std::int64_t duration(int most_hours) {
    const bool is_negative = !skip('+') && skip('-');
    std::int64_t seconds = number(0, most_hours) * seconds_per_hour;
    if (skip(':')) seconds += std::int64_t{60} * number(0, 59);
    if (skip(':')) seconds += number(0, 59);
    return is_negative ? -seconds : seconds;
  }

  /// Reads ",Mmonth.week.day[/time]", and gives what clocks then show, in seconds since 1970.
  std::int64_t change_in(int year) {
    is_sound_ &= skip(',') && skip('M');
    const int month = number(1, 12);
    is_sound_ &= skip('.');
    const int week = number(1, 5);
    is_sound_ &= skip('.');
    std::int64_t day = calendar::first_day(year, month);
    day += (number(0, 6) - calendar::weekday_of(day) + 7) % 7 + 7 * (week - 1);
    if (day >= calendar::first_day(year, month + 1)) day -= 7;
    return day * calendar::seconds_per_day + (skip('/') ? duration(167) : 2 * seconds_per_hour);
  }

 private:
  bool skip(char byte) {
    const bool is_there = is_at(byte);
    if (is_there) rest_.remove_prefix(1);
    return is_there;
  }

  int number(int least, int most) {
    const std::optional<std::size_t> count = take_count(rest_);
    const int value = count ? static_cast<int>(*count) : -1;
    is_sound_ &= value >= least && value <= most;
    return is_sound_ ? value : least;
  }

  std::string_view rest_;
  bool is_sound_ = true;
};

}  // namespace

std::optional<ZoneTime> time_by_rule(std::string_view rule, std::int64_t moment) {
  RuleReader reader(rule);
  ZoneTime winter;
  winter.name = reader.name();
  winter.offset = -reader.duration(24);
  if (reader.has_ended_well()) return winter;
  ZoneTime summer;
  summer.name = reader.name();
  summer.offset = reader.is_at(',') ? winter.offset + seconds_per_hour : -reader.duration(24);
  const int year = calendar::year_of(moment / calendar::seconds_per_day);
  const std::int64_t start = reader.change_in(year) - winter.offset;
  const std::int64_t end = reader.change_in(year) - summer.offset;
  if (!reader.has_ended_well()) return std::nullopt;
  const bool is_summer =
      start > end ? moment < end || moment >= start : moment >= start && moment < end;
  return is_summer ? summer : winter;
}

}  // namespace spry::utilities
