#pragma once

#include <cstdint>
#include <ctime>
#include <optional>
#include <string_view>

#include "base/buffer.hpp"
#include "shell/utilities/host.hpp"

namespace spry::utilities {

/// How clocks are set in a zone at some moment.
struct ZoneTime {
  std::int64_t offset = 0;  // In seconds east of Greenwich.
  std::string_view name = "UTC";
};

struct LocalTime {
  timespec moment = {};
  ZoneTime zone;
};

/// The zone that glibc finds by TZ or in /etc/localtime.
class TimeZone {
 public:
  /// UTC.
  TimeZone() : rule_("UTC0") {}
  explicit TimeZone(Host& host);

  /// Empty if only the real program can tell. The result refers to this object.
  std::optional<LocalTime> at(timespec moment) const;

 private:
  Buffer file_;
  std::string_view rule_;  // If there is no file.
};

}  // namespace spry::utilities
