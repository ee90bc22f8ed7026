#pragma once

#include <sys/stat.h>

#include <ctime>
#include <span>
#include <string>

#include "base/buffer.hpp"
#include "shell/utilities/host.hpp"
#include "shell/utilities/system/accounts.hpp"
#include "shell/utilities/time/zone.hpp"

namespace spry::utilities {

/// A file that ls shows.
struct Listed {
  std::string name;
  struct stat status = {};  // All zero where nothing needs it.
  std::string target = {};  // Of a link, for the long format.
};

/// Lays out the lines of ls -l.
class LongListing {
 public:
  /// Whether no variable or locale changes the format.
  static bool is_usual(Host& host);

  LongListing(Host& host, bool shows_ids);

  bool knows_owner(const struct stat& status) const;

  /// Fits the columns to `files`, whose owners must be known.
  void measure(std::span<const Listed> files);

  /// False if only the real program knows the time.
  bool append(Buffer& text, const Listed& file) const;

 private:
  static constexpr std::size_t column_count = 4;  // Links, user, group and size.

  std::string cell(const struct stat& status, std::size_t column) const;

  bool shows_ids_;
  Accounts users_;
  Accounts groups_;
  TimeZone zone_;
  timespec now_ = {};
  std::size_t widths_[column_count] = {};
};

}  // namespace spry::utilities
