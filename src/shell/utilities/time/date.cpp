#include "shell/utilities/files/operand.hpp"
#include "shell/utilities/list.hpp"
#include "shell/utilities/support/options.hpp"
#include "shell/utilities/support/output.hpp"
#include "shell/utilities/time/format.hpp"

#include "base/text.hpp"

namespace spry::utilities {
namespace {

constexpr char rfc_3339 = '\1';
constexpr LongOption date_options[] = {
    {"date", 'd'},    {"iso-8601", 'I'},  {"reference", 'r'}, {"rfc-2822", 'R'},     {"utc", 'u'},
    {"rfc-822", 'R'}, {"rfc-email", 'R'}, {"universal", 'u'}, {"rfc-3339", rfc_3339}};

struct DateRequest {
  std::optional<std::string_view> format;
  std::optional<timespec> moment;
  bool is_universal = false;
  bool is_for_mail = false;
};

const char* standard_format(char option, std::string_view precision) {
  const bool is_iso = option == 'I';
  if (option == 'R') return "%a, %d %b %Y %T %z";
  if (precision == "date" || (is_iso && precision.empty())) return "%F";
  if (precision == "seconds") return is_iso ? "%FT%T%:z" : "%F %T%:z";
  if (precision == "ns") return is_iso ? "%FT%T,%N%:z" : "%F %T.%N%:z";
  if (is_iso && precision == "minutes") return "%FT%R%:z";
  return is_iso && precision == "hours" ? "%FT%H%:z" : nullptr;
}

std::optional<timespec> moment_of(Host& host, char option, std::string_view value) {
  if (option == 'r') {
    const Operand file = Surveyor(host).follow(value);
    return file.is_present() ? std::optional(file.status.st_mtim) : std::nullopt;
  }
  std::int64_t seconds = 0;
  if (!value.starts_with('@') || !parse_canonical(value.substr(1), seconds)) return std::nullopt;
  return timespec{seconds, 0};
}

const char* read_date_request(Host& host, Arguments arguments, DateRequest& request) {
  Options options(host, arguments, "d:I::r:Ru\1:", date_options);
  while (const char option = options.next()) {
    if (option == Options::unknown) return unknown_option.declined;
    if (option == 'u') {
      request.is_universal = true;
    } else if (option == 'd' || option == 'r') {
      if (request.moment) return would_fail.declined;
      request.moment = moment_of(host, option, options.value());
      if (!request.moment) return option == 'd' ? "a date in words" : doubtful_operand.declined;
    } else {
      const char* format = standard_format(option, options.value());
      if (format == nullptr || request.format) return "unsupported format";
      request.format = format;
      request.is_for_mail = option == 'R';
    }
  }
  for (const std::string_view operand : options.operands()) {
    if (!operand.starts_with('+') || request.format) return "it would set the clock, or fail";
    request.format = operand.substr(1);
  }
  return nullptr;
}

}  // namespace

Outcome run_date(Host& host, Arguments arguments) {
  DateRequest request;
  if (const char* reason = read_date_request(host, arguments, request)) return decline(reason);
  if (!request.moment) {
    if (host.is_rehearsal()) return decline("the clock would move on");
    clock_gettime(CLOCK_REALTIME, &request.moment.emplace());
  }
  const TimeZone zone = request.is_universal ? TimeZone() : TimeZone(host);
  const std::optional<LocalTime> time = zone.at(*request.moment);
  if (!time) return decline("unusual time or zone");
  Buffer output;
  if (!append_time(output, request.format.value_or("%a %b %e %T %Z %Y"), *time,
                   request.is_for_mail || writes_times_as_c(host))) {
    return decline("unsupported format or locale");
  }
  output.push_back('\n');
  return print(host, arguments, output.view());
}

}  // namespace spry::utilities
