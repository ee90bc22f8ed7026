#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

#include "base/buffer.hpp"

namespace spry::builtins {

/// How a locale writes numbers.
struct NumberStyle {
  std::string_view point = ".";
  std::string_view separator = {};
  std::string_view grouping = {};  // The sizes of the groups from the right; the last repeats.
};

/// What bash's printf needs besides.
class FormatExtensions {
 public:
  /// For %n. False after a report.
  virtual bool store_count(std::string_view name, std::int64_t count) = 0;

  /// For %(format)T. A time of -1 is now, and -2 the shell's start.
  virtual std::string time_text(std::string_view format, std::int64_t time) = 0;

  virtual bool has_long_reals() = 0;

 protected:
  ~FormatExtensions() = default;
};

/// What formatting needs from its surroundings.
class FormatHost {
 public:
  virtual void complain(std::initializer_list<std::string_view> pieces) = 0;
  virtual bool is_utf8() = 0;

  virtual NumberStyle number_style() { return {}; }

  /// May write and empty the buffer, which has grown large. False ends the formatting.
  virtual bool drain() = 0;

 protected:
  ~FormatHost() = default;
};

/// Does printf's work, and returns its status. Each argument is followed by a NUL.
/// With `extensions` it is bash's printf.
int format(Buffer& out, std::string_view text, std::span<const std::string_view> arguments,
           FormatHost& host, FormatExtensions* extensions = nullptr);

}  // namespace spry::builtins
