#include <algorithm>

#include "calibrate/cases/generated.hpp"
#include "calibrate/cases/text_calls.hpp"

namespace spry::calibrate {
namespace {

std::string random_time_format(Random& random) {
  std::string format = "+";
  for (std::size_t count = random.below(12); count > 0; --count) {
    constexpr std::string_view numbers = "CdegGHIjklmMsSuUVwWyY";
    constexpr std::string_view others = "aAbBcDFhnNpPrRtTxXzZ%";
    format +=
        random.pick({"%", "%", "%-", " %_", "é%0"}) + std::string(1, numbers[random.below(21)]);
    format += {'%', others[random.below(21)]};
    format += random.pick({"", "", "", "%:z", "%3N", "%^a", "%^B", "%^Z"});
  }
  return format;
}

/// Often near the turn of a year, or of summer time.
std::string random_moment(Random& random) {
  constexpr std::size_t day = 86400;
  const std::size_t new_year = (1 + random.below(140)) * 31556952;
  const std::size_t near = random.pick<std::size_t>({0, 70 * day, 87 * day, 300 * day});
  return "@" + std::to_string(new_year + near - 8 * day + random.below(16 * day));
}

const char* random_zone(Random& random) {
  return random.pick({"A=1", "TZ=UTC", "TZ=UTC0", "TZ=GMT+3", "TZ=<+0545>-5:45",
                      "TZ=:/etc/localtime", "TZ=Europe/Berlin", "TZ=:America/St_Johns",
                      "TZ=Australia/Lord_Howe", "TZ=America/Nuuk", "TZ=Europe/Dublin",
                      "TZ=CET-1CEST,M3.5.0,M10.5.0/3",
                      "TZ=AAA3:00:07BBB1,M10.1.6/-1,M3.2.0/26:30"});
}

SPRY_CASES(date_agrees_on_generated_calls) {
  // Without the package tzdata, the named zones are declined.
  compare_generated(check, "date", 120, 0.5, [](Random& random) {
    Call call = {random.one_in(6) ? words("-r f") : Words{"-d", random_moment(random)}};
    add_options(random, call.arguments, 8, {"-u"});
    const Words standard =
        words(random.pick({"", "-R", "-I", "-Ihours", "-Iminutes", "-Iseconds", "--iso-8601=ns",
                           "--rfc-3339=ns", "--rfc-3339 seconds"}));
    call.arguments =
        call.arguments + (random.one_in(3) ? standard : Words{random_time_format(random)});
    call.files = {file("f")};
    call.environment = {random_zone(random)};
    return call;
  });
}

SPRY_CASES(date_changes_to_summer_time_on_the_second) {
  for (const char* zone : {"TZ=Europe/Paris", "TZ=CET-1CEST,M3.5.0,M10.5.0/3"}) {
    for (const char* moment : {"@1711846799", "@1711846800", "@2550704399", "@2550704400"}) {
      check.compare({{"date", "-d", moment}, "", {}, {zone}});
    }
  }
}

SPRY_CASES(date_reads_the_clock) {
  Call call = {{}, "", {}, {"LANG=en_US.UTF-8"}};
  call.mask = [](const std::string& text) {
    std::string masked = text;
    std::ranges::replace_if(masked, is_digit, '0');
    return masked;
  };
  expect_in_process(check, call, {"date +%s.%N", "date -u +%F", "date -Iseconds"});
  expect_declined(check, call, {"date", "date +%b", "date +%c"});
}

SPRY_CASES(date_declines_errors_and_what_it_cannot_be_sure_of) {
  expect_declined(check, {},
                  {"date 0101", "date -s now", "date -d tomorrow", "date -d @-1", "date -d@1 -r.",
                   "date -r none", "date -R +%s", "date -Ix", "date +%", "date +%E", "date +%10d",
                   "date +%-N", "date +%::z", "date +%-F", "date +%^P"});
  for (const char* zone : {"TZ=", "TZ=AAA5BBB", "TZ=AAA5BBB,J1,J9", "TZ=A1", "TZ=AAA25", "TZ=/",
                           "TZ=<-00>0", "TZ=/etc/passwd"}) {
    check.expect_declined({{"date"}, "", {}, {zone}});
  }
}

}  // namespace
}  // namespace spry::calibrate
