#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/buffer.hpp"
#include "shell/utilities/identity/program.hpp"

// What `spry --calibrate` found. docs/utilities.md has the format.
namespace spry::utilities {

inline constexpr const char* record_name = "calibration";
inline constexpr const char* system_record_folder = "/var/cache/spry";

/// Empty if neither variable holds an absolute path. Either may be null.
std::string user_record_folder(const char* xdg_cache_home, const char* home);

class Record {
 public:
  /// Reads the one in `folder`. Returns null, or why it is ignored. A missing one is just empty.
  const char* load(const char* folder);

  /// The forms in which this very file differed from the utility. Empty if it was not checked.
  std::optional<Forms> find(std::string_view utility, const FileStamp& stamp) const;

  /// A line for each program.
  std::string_view entries() const;

  /// The parts of a record's text. The path, which has no newline, is only for `--calibrate`.
  static std::string entry(std::string_view utility, const FileStamp& stamp, Forms refused,
                           std::string_view path);
  static std::string text_of(std::string_view entries);

 private:
  Buffer text_;  // Empty unless it is sound.
};

}  // namespace spry::utilities
