#include "shell/exec/stopwatch.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <optional>
#include <string>

namespace spry::exec {

namespace {

constexpr std::int64_t per_second = 1'000'000;

std::int64_t microseconds(const timeval& time) { return time.tv_sec * per_second + time.tv_usec; }

std::string seconds_text(std::int64_t time, int places, bool with_minutes) {
  const std::int64_t seconds = time / per_second;
  std::string text = with_minutes ? concatenate({Decimal(seconds / 60), "m", Decimal(seconds % 60)})
                                  : std::string(Decimal(seconds).view());
  if (places > 0) {
    text += concatenate({".", Decimal(per_second + time % per_second)
                                  .view()
                                  .substr(1, static_cast<std::size_t>(places))});
  }
  return with_minutes ? text + 's' : text;
}

/// Takes what follows a `%` off `format`. Empty if that is no conversion.
std::optional<std::string> convert_time(std::string_view& format, const Stopwatch::Times& times) {
  const auto take = [&] {
    return format.empty() ? '\0' : std::exchange(format, format.substr(1))[0];
  };
  char letter = take();
  if (letter == '%' || letter == '\0') return "%";
  if (letter == 'P') {
    return seconds_text(
        times.real == 0 ? 0 : (times.user + times.system) * 10'000 / times.real * 10'000, 2, false);
  }
  int places = 3;
  if (is_digit(letter)) places = std::min(std::exchange(letter, take()) - '0', places);
  const bool with_minutes = letter == 'l';
  if (with_minutes) letter = take();
  if (letter == 'R' || letter == 'E') return seconds_text(times.real, places, with_minutes);
  if (letter != 'U' && letter != 'S') return std::nullopt;
  return seconds_text(letter == 'U' ? times.user : times.system, places, with_minutes);
}

}  // namespace

Stopwatch::Times Stopwatch::now() {
  timespec clock{};
  rusage own{};
  rusage children{};
  clock_gettime(CLOCK_MONOTONIC, &clock);
  getrusage(RUSAGE_SELF, &own);
  getrusage(RUSAGE_CHILDREN, &children);
  return {clock.tv_sec * per_second + clock.tv_nsec / 1000,
          microseconds(own.ru_utime) + microseconds(children.ru_utime),
          microseconds(own.ru_stime) + microseconds(children.ru_stime)};
}

void Stopwatch::report(state::State& state, io::Table& io, bool is_portable) const {
  const Times end = now();
  // A subshell that has forked in the meantime counts its processor time from zero again.
  const auto since = [](std::int64_t start, std::int64_t last) {
    return last >= start ? last - start : last;
  };
  const Times times{end.real - start_.real, since(start_.user, end.user),
                    since(start_.system, end.system)};
  std::string_view format =
      is_portable
          ? "real %2R\nuser %2U\nsys %2S"
          : state.variables.get("TIMEFORMAT").value_or("\nreal\t%3lR\nuser\t%3lU\nsys\t%3lS");
  if (format.empty()) return;
  std::string text;
  for (std::size_t mark = 0; (mark = format.find('%')) != std::string_view::npos;) {
    text += std::exchange(format, format.substr(mark + 1)).substr(0, mark);
    const std::optional<std::string> converted = convert_time(format, times);
    if (!converted) return io::report(state, io, {"TIMEFORMAT: invalid format character"});
    text += *converted;
  }
  io.write(STDERR_FILENO, concatenate({text, format, "\n"}));
}

}  // namespace spry::exec
