#include "shell/utilities/time/zone.hpp"

#include <fcntl.h>

#include <string>

#include "base/text.hpp"
#include "shell/utilities/support/input.hpp"
#include "shell/utilities/time/zone_rule.hpp"

namespace spry::utilities {
namespace {

constexpr std::size_t largest_zone_file = std::size_t{16} << 10;

std::int64_t big_endian(std::string_view bytes, std::size_t at, std::size_t size) {
  std::uint64_t number = static_cast<signed char>(bytes[at]) < 0 ? UINT64_MAX : 0;
  for (const char byte : bytes.substr(at, size)) {
    number = number << 8 | static_cast<unsigned char>(byte);
  }
  return static_cast<std::int64_t>(number);
}

/// One of the two blocks of a TZif file (RFC 8536), whose times take 4 and 8 bytes.
struct ZoneTable {
  static constexpr std::size_t header_size = 44;
  static constexpr std::size_t type_size = 6;

  /// Removes the block from `file`. False if it is damaged, or counts leap seconds.
  bool take(std::string_view& file, std::size_t time_size) {
    if (file.size() < header_size || !file.starts_with("TZif") || file[4] == '\0') return false;
    const auto count = [header = file](std::size_t index) -> std::size_t {
      return static_cast<std::uint32_t>(big_endian(header, 20 + 4 * index, 4));
    };
    file.remove_prefix(header_size);
    const auto cut = [&](std::size_t size, std::string_view& part) {
      part = file.substr(0, size);
      file.remove_prefix(part.size());
      return part.size() == size;
    };
    std::string_view flags;
    return count(2) == 0 && cut(count(3) * time_size, times) && cut(count(3), type_after) &&
           cut(count(4) * type_size, types) && cut(count(5), names) &&
           cut(count(0) + count(1), flags);
  }

  std::optional<ZoneTime> type(std::size_t index) const {
    if (index >= types.size() / type_size) return std::nullopt;
    const auto start = static_cast<unsigned char>(types[index * type_size + 5]);
    const std::size_t end = names.find('\0', start);
    if (end == std::string_view::npos) return std::nullopt;
    return ZoneTime{big_endian(types, index * type_size, 4), names.substr(start, end - start)};
  }

  std::string_view times;
  std::string_view type_after;
  std::string_view types;
  std::string_view names;
};

std::optional<ZoneTime> time_by_file(std::string_view file, std::int64_t moment) {
  ZoneTable table;
  if (!table.take(file, 4) || !table.take(file, 8)) return std::nullopt;
  const std::size_t changes = table.type_after.size();
  if (changes == 0 && table.types.size() == ZoneTable::type_size) return table.type(0);
  std::size_t past = changes;
  while (past > 0 && big_endian(table.times, 8 * (past - 1), 8) > moment) --past;
  if (past == 0) return std::nullopt;
  if (past < changes) return table.type(static_cast<unsigned char>(table.type_after[past - 1]));
  // The file ends with a rule for later times, on a line of its own.
  if (file.size() < 2 || file.front() != '\n' || file.back() != '\n') return std::nullopt;
  return time_by_rule(file.substr(1, file.size() - 2), moment);
}

}  // namespace

TimeZone::TimeZone(Host& host) {
  const char* variable = host.environment("TZ");
  std::string_view name = variable == nullptr ? "/etc/localtime" : variable;
  if (name.starts_with(':')) name.remove_prefix(1);
  const bool is_path = name.starts_with('/');
  if (name.empty() || (!is_path && host.environment("TZDIR") != nullptr)) return;
  const std::string path = concatenate({is_path ? "" : "/usr/share/zoneinfo/", name});
  struct stat status;
  if (const File file = open_plain_file(AT_FDCWD, path.c_str(), O_RDONLY, status)) {
    if (read_whole(file, status, largest_zone_file, file_) != nullptr) file_.clear();
  } else if (stat(path.c_str(), &status) != 0 && errno == ENOENT) {
    rule_ = variable == nullptr || name == "UTC" ? "UTC0" : name;
  }
}

std::optional<LocalTime> TimeZone::at(timespec moment) const {
  constexpr std::int64_t latest = std::int64_t{1} << 37;
  if (moment.tv_sec < 0 || moment.tv_sec > latest) return std::nullopt;
  const std::optional<ZoneTime> zone = file_.empty() ? time_by_rule(rule_, moment.tv_sec)
                                                     : time_by_file(file_.view(), moment.tv_sec);
  // "-00" stands for an unknown offset, which is printed with a minus.
  if (!zone || (zone->offset == 0 && zone->name.starts_with('-'))) return std::nullopt;
  return LocalTime{moment, *zone};
}

}  // namespace spry::utilities
