#include "bench/input/units.hpp"

#include <algorithm>
#include <string>

#include "base/text.hpp"
#include "bench/input/cells.hpp"
#include "bench/support/strings.hpp"

namespace spry::bench {

const Unit second_unit = {"s", 1};

namespace {

constexpr Unit hour_unit = {"h", 3600};
constexpr Unit minute_unit = {"min", 60};
constexpr Unit millisecond_unit = {"ms", 1, 1e3};
constexpr Unit microsecond_unit = {"µs", 1, 1e6};
constexpr Unit nanosecond_unit = {"ns", 1, 1e9};

struct Spellings {
  const Unit* unit;
  std::string_view words;
};

constexpr Spellings spellings[] = {
    {&second_unit, " s sec secs second seconds "},
    {&millisecond_unit, " ms msec msecs millisecond milliseconds "},
    {&microsecond_unit, " us \u00B5s \u03BCs usec usecs \u00B5sec microsecond microseconds "},
    {&nanosecond_unit, " ns nsec nsecs nanosecond nanoseconds "},
    {&minute_unit, " min mins minute minutes "},
    {&hour_unit, " h hr hrs hour hours "},
};

// An "m" is minutes only before seconds or after hours.
constexpr Unit other_units[] = {{"m"},  {"bytes"}, {"kB"},  {"KB"},  {"MB"}, {"GB"},
                                {"TB"}, {"KiB"},   {"MiB"}, {"GiB"}, {"TiB"}};

/// Takes "1h" or "2 min " from the front of `text`, if a number follows it.
double take_whole(std::string_view& text, const Unit& unit) {
  const std::size_t digits = text.find_first_not_of("0123456789");
  if (digits == 0 || digits == std::string_view::npos) return -1;
  const std::size_t next = text.find_first_of("0123456789", digits);
  if (next == std::string_view::npos) return -1;
  const std::string_view word = trim_blanks(text.substr(digits, next - digits));
  const auto count = parse_number(text.substr(0, digits));
  if (!count || (word == "m" ? &minute_unit : find_unit(word)) != &unit) return -1;
  text.remove_prefix(next);
  return *count * unit.seconds;
}

}  // namespace

const Unit* find_unit(std::string_view word) {
  if (word.empty() || is_digit(word[0]) || word.find(' ') != std::string_view::npos) return nullptr;
  std::string wanted = ' ' + std::string(word) + ' ';
  // A single capital is more likely a label.
  for (char& c : wanted)
    c = word.size() > 1 && c >= 'A' && c <= 'Z' ? static_cast<char>(c | ' ') : c;
  for (const auto& [unit, words] : spellings) {
    if (words.find(wanted) != std::string_view::npos) return unit;
  }
  for (const Unit& unit : other_units) {
    if (unit.symbol == word) return &unit;
  }
  return nullptr;
}

std::optional<Duration> split_duration(std::string_view text) {
  const double hours = take_whole(text, hour_unit);
  const double minutes = take_whole(text, minute_unit);
  const std::size_t end = text.find_last_of("0123456789") + 1;
  const std::string_view word = trim_blanks(text.substr(end));
  const Unit* const unit = word == "m" && hours >= 0 ? &minute_unit : find_unit(word);
  if (end == 0 || unit == nullptr || !unit->is_time()) return std::nullopt;
  if ((hours >= 0 && unit == &hour_unit) || (minutes >= 0 && unit->seconds > 1))
    return std::nullopt;
  const double before = std::max(hours, 0.0) + std::max(minutes, 0.0);
  return Duration{text.substr(0, end), unit, before * unit->parts / unit->seconds};
}

}  // namespace spry::bench
