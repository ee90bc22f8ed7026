#include <fcntl.h>

#include <algorithm>
#include <cerrno>
#include <optional>

#include "base/text.hpp"
#include "shell/utilities/files/operand.hpp"
#include "shell/utilities/files/progress.hpp"
#include "shell/utilities/list.hpp"
#include "shell/utilities/support/options.hpp"
#include "shell/utilities/support/paths.hpp"
#include "shell/utilities/time/calendar.hpp"
#include "shell/utilities/time/zone.hpp"

namespace spry::utilities {
namespace {

constexpr LongOption touch_options[] = {{"no-create", 'c'}, {"reference", 'r'}, {"date", 'd'}};

/// Reads [CCYY]MMDDhhmm[.ss] as a time of the local zone. Empty near a change of its clocks.
std::optional<time_t> parse_stamp(Host& host, std::string_view text) {
  constexpr std::size_t without_seconds = 12;
  const TimeZone zone(host);
  std::string digits(text);
  if (digits.find('.') == std::string::npos) digits += ".00";
  if (digits.find('.') == without_seconds - 4) {
    const std::optional<LocalTime> now = zone.at({time(nullptr), 0});
    if (!now) return std::nullopt;
    const std::int64_t today = (now->moment.tv_sec + now->zone.offset) / calendar::seconds_per_day;
    digits.insert(0, Decimal(calendar::year_of(today)).view());
  }
  if (digits.size() != without_seconds + 3 || digits[without_seconds] != '.') return std::nullopt;
  digits.erase(without_seconds, 1);
  if (!std::ranges::all_of(digits, is_digit)) return std::nullopt;
  const auto pair = [&](std::size_t at) { return (digits[at] - '0') * 10 + digits[at + 1] - '0'; };
  const int year = pair(0) * 100 + pair(2);
  const int month = pair(4);
  if (year < 1970 || year > 2100 || month < 1 || month > 12 || pair(6) < 1) return std::nullopt;
  const std::int64_t day = calendar::first_day(year, month) + pair(6) - 1;
  if (day >= calendar::first_day(year, month + 1) || pair(8) > 23 || pair(10) > 59 ||
      pair(12) > 59) {
    return std::nullopt;
  }
  const time_t local = ((day * 24 + pair(8)) * 60 + pair(10)) * 60 + pair(12);
  const std::optional<LocalTime> before = zone.at({local - 2 * calendar::seconds_per_day, 0});
  const std::optional<LocalTime> after = zone.at({local + 2 * calendar::seconds_per_day, 0});
  if (!before || !after || before->zone.offset != after->zone.offset) return std::nullopt;
  return local - after->zone.offset;
}

/// Reads "@SECONDS".
std::optional<time_t> parse_seconds(std::string_view text) {
  std::int64_t seconds = 0;
  if (!text.starts_with('@') || !parse_canonical(text.substr(1), seconds)) return std::nullopt;
  return seconds;
}

struct Touch {
  /// Returns null, or the reason to decline.
  const char* parse(Host& host, Options& options) {
    bool sets_access = false;
    bool sets_change = false;
    while (const char option = options.next()) {
      switch (option) {
        case 'a': sets_access = true; break;
        case 'm': sets_change = true; break;
        case 'c': creates = false; break;
        case 'd':
        case 't':
          if (!take_time(option == 'd' ? parse_seconds(options.value())
                                       : parse_stamp(host, options.value()))) {
            return "unusual time";
          }
          break;
        case 'r':
          if (!take_times(Surveyor(host).follow(options.value()))) return doubtful_operand.declined;
          break;
        default: return unknown_option.declined;
      }
    }
    if (sets_access != sets_change) times[sets_access ? 1 : 0].tv_nsec = UTIME_OMIT;
    return nullptr;
  }

  bool has_times() const { return times[0].tv_nsec != UTIME_NOW; }

  bool take_time(std::optional<time_t> seconds) {
    if (!seconds || *seconds < 0 || *seconds > UINT32_MAX || has_times()) return false;
    times[0] = times[1] = {*seconds, 0};
    return true;
  }

  bool take_times(const Operand& reference) {
    if (!reference.is_present() || has_times()) return false;
    times[0] = reference.status.st_atim;
    times[1] = reference.status.st_mtim;
    return true;
  }

  void apply(Progress& progress, std::string_view path) const {
    // Opening an existing file is not needless: those who watch it wait for the close.
    constexpr int flags = O_WRONLY | O_CREAT | O_NONBLOCK | O_NOCTTY | O_CLOEXEC;
    const int directory = progress.host().directory();
    File file = creates ? File::from_call(openat(directory, path.data(), flags, 0666)) : File();
    const int result =
        file ? futimens(file.descriptor(), times) : utimensat(directory, path.data(), times, 0);
    if (result == 0) {
      progress.note_change();
      if (const int error = file ? file.close() : 0) progress.fail("failed to close", path, error);
    } else if (creates && !file && file.error() != EISDIR) {
      progress.fail("cannot touch", path, file.error());
    } else if (creates || errno != ENOENT) {
      progress.fail("setting times of", path, errno);
    }
  }

  timespec times[2] = {{0, UTIME_NOW}, {0, UTIME_NOW}};
  bool creates = true;
};

}  // namespace

Outcome run_touch(Host& host, Arguments arguments) {
  Options options(host, arguments, "acd:mr:t:", touch_options);
  Surveyor surveyor(host);
  Touch touch;
  if (const char* reason = touch.parse(host, options)) return decline(reason);
  const Arguments paths = options.operands();
  if (paths.empty()) return unsupported_operands;
  // Under an old enough standard, the first of several operands may be a date.
  if (paths.size() > 1 && host.environment("_POSIX2_VERSION") != nullptr) {
    return decline("_POSIX2_VERSION");
  }
  for (const std::string_view path : paths) {
    const Operand operand = surveyor.follow(path);
    const bool is_new =
        (touch.creates ? operand.is_missing() : operand.is_absent()) && !path.ends_with('/');
    if (path == "-" || (!operand.is_present() && !is_new)) return doubtful_operand;
  }
  Progress progress(host, arguments);
  for (const std::string_view path : paths) {
    touch.apply(progress, path);
    if (progress.has_declined()) break;
  }
  return progress.outcome();
}

}  // namespace spry::utilities
