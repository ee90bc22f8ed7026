#include "shell/utilities/time/format.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "shell/utilities/support/locale.hpp"
#include "shell/utilities/time/calendar.hpp"

namespace spry::utilities {
namespace {

constexpr char day_names[][10] = {"Sunday",   "Monday", "Tuesday", "Wednesday",
                                  "Thursday", "Friday", "Saturday"};
constexpr char month_names[][10] = {"January",   "February", "March",    "April",
                                    "May",       "June",     "July",     "August",
                                    "September", "October",  "November", "December"};

/// What a conversion stands for, if it is short for others.
const char* spelled_out(char letter) {
  switch (letter) {
    case 'c': return "%a %b %e %T %Y";
    case 'D':
    case 'x': return "%m/%d/%y";
    case 'F': return "%Y-%m-%d";
    case 'n': return "\n";
    case 'r': return "%I:%M:%S %p";
    case 'R': return "%H:%M";
    case 't': return "\t";
    case 'T':
    case 'X': return "%H:%M:%S";
    default: return nullptr;
  }
}

struct TimeNumber {
  std::int64_t value = 0;
  std::size_t width = 2;
  char padding = '0';
};

class TimeWriter {
 public:
  TimeWriter(Buffer& output, const LocalTime& time, bool is_c_locale)
      : output_(output), time_(time), is_c_locale_(is_c_locale) {
    const std::int64_t clock = time.moment.tv_sec + time.zone.offset;
    second_ =
        (clock % calendar::seconds_per_day + calendar::seconds_per_day) % calendar::seconds_per_day;
    day_ = (clock - second_) / calendar::seconds_per_day;
    year_ = calendar::year_of(day_);
    while (calendar::first_day(year_, month_ + 1) <= day_) ++month_;
  }

  bool write(std::string_view format) {
    for (std::size_t at = 0; (at = format.find('%')) != std::string_view::npos;) {
      output_.append(format.substr(0, at));
      format.remove_prefix(at + 1);
      const bool has_flag = !format.empty() && !is_letter(format[0]) && format[0] != '%';
      const std::size_t size = has_flag ? 2 : 1;
      if (format.size() < size || !convert(has_flag ? format[0] : '\0', format[size - 1])) {
        return false;
      }
      format.remove_prefix(size);
    }
    output_.append(format);
    return true;
  }

 private:
  bool convert(char flag, char letter) {
    if (!is_c_locale_ && std::string_view("aAbBchpPrxX").find(letter) != std::string_view::npos) {
      return false;
    }
    if (letter == 'z') return write_offset(flag);
    if (letter == 'N') return write_fraction(flag);
    if (const char* format = spelled_out(letter)) return flag == '\0' && write(format);
    if (const std::optional<TimeNumber> found = number(letter)) return write_number(flag, *found);
    const std::string_view text = word(letter);
    const bool wants_capitals = flag == '^' && letter != 'P' && letter != '%';
    for (const char byte : text) {
      output_.push_back(wants_capitals && is_letter(byte) ? static_cast<char>(byte & ~0x20) : byte);
    }
    return !text.empty() && (flag == '\0' || wants_capitals);
  }

  bool write_number(char flag, TimeNumber number) {
    switch (flag) {
      case '-': number.width = 0; break;
      case '_': number.padding = ' '; break;
      case '0': number.padding = '0'; break;
      case '\0': break;
      default: return false;
    }
    put(number);
    return true;
  }

  bool write_offset(char flag) {
    const std::int64_t minutes = std::max(time_.zone.offset, -time_.zone.offset) / 60;
    output_.push_back(time_.zone.offset < 0 ? '-' : '+');
    put({minutes / 60});
    if (flag == ':') output_.push_back(':');
    put({minutes % 60});
    return flag == '\0' || flag == ':';
  }

  bool write_fraction(char flag) {
    if (flag != '\0' && (flag < '1' || flag > '9')) return false;
    put({time_.moment.tv_nsec, 9});
    if (flag != '\0') output_.truncate(output_.size() - static_cast<std::size_t>('9' - flag));
    return true;
  }

  void put(TimeNumber number) {
    const Decimal digits(number.value);
    for (std::size_t size = digits.view().size(); size < number.width; ++size) {
      output_.push_back(number.padding);
    }
    output_.append(digits);
  }

  std::optional<TimeNumber> number(char letter) const {
    const std::int64_t hour = second_ / 3600;
    const std::int64_t of_month = day_ - calendar::first_day(year_, month_) + 1;
    const std::int64_t of_year = day_ - calendar::first_day(year_);
    const int weekday = calendar::weekday_of(day_);
    const int since_monday = (weekday + 6) % 7;
    // A week belongs to the year of its Thursday.
    const std::int64_t thursday = day_ - since_monday + 3;
    const int week_year = calendar::year_of(thursday);
    switch (letter) {
      case 'C': return {{year_ / 100}};
      case 'd': return {{of_month}};
      case 'e': return {{of_month, 2, ' '}};
      case 'g': return {{week_year % 100}};
      case 'G': return {{week_year}};
      case 'H': return {{hour}};
      case 'I': return {{(hour + 11) % 12 + 1}};
      case 'j': return {{of_year + 1, 3}};
      case 'k': return {{hour, 2, ' '}};
      case 'l': return {{(hour + 11) % 12 + 1, 2, ' '}};
      case 'm': return {{month_}};
      case 'M': return {{second_ / 60 % 60}};
      case 's': return {{time_.moment.tv_sec, 1}};
      case 'S': return {{second_ % 60}};
      case 'u': return {{since_monday + 1, 1}};
      case 'U': return {{(of_year + 7 - weekday) / 7}};
      case 'V': return {{(thursday - calendar::first_day(week_year)) / 7 + 1}};
      case 'w': return {{weekday, 1}};
      case 'W': return {{(of_year + 7 - since_monday) / 7}};
      case 'y': return {{year_ % 100}};
      case 'Y': return {{year_}};
      default: return std::nullopt;
    }
  }

  std::string_view word(char letter) const {
    const bool is_morning = second_ < calendar::seconds_per_day / 2;
    switch (letter) {
      case 'a': return {day_names[calendar::weekday_of(day_)], 3};
      case 'A': return day_names[calendar::weekday_of(day_)];
      case 'b':
      case 'h': return {month_names[month_ - 1], 3};
      case 'B': return month_names[month_ - 1];
      case 'p': return is_morning ? "AM" : "PM";
      case 'P': return is_morning ? "am" : "pm";
      case 'Z': return time_.zone.name;
      case '%': return "%";
      default: return {};
    }
  }

  Buffer& output_;
  const LocalTime& time_;
  bool is_c_locale_;
  std::int64_t second_ = 0;  // Of the day.
  std::int64_t day_ = 0;
  int year_ = 0;
  int month_ = 1;
};

}  // namespace

bool append_time(Buffer& output, std::string_view format, const LocalTime& time, bool is_c_locale) {
  return TimeWriter(output, time, is_c_locale).write(format);
}

bool writes_times_as_c(Host& host) {
  const Locale locale = locale_of(host, Category::time);
  return locale == Locale::c || locale == Locale::c_utf8;
}

}  // namespace spry::utilities
