#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/buffer.hpp"

namespace spry::profile {

enum class Kind : std::uint8_t {
  shell,
  time,
  utility,
  span,
  spawn,
  exec,
  fork,
  reap,
  exit,
  avoided
};

/// The fields that a kind does not have are zero or empty. Numbers are never negative, and texts
/// are printable.
struct Record {
  Kind kind = Kind::shell;
  std::int64_t pid = 0;
  std::string_view file;
  std::string_view function;
  std::int64_t line = 0;
  std::int64_t time = 0;
  std::int64_t duration = 0;
  std::int64_t waiting = 0;
  std::int64_t calls = 0;
  std::int64_t relative = 0;  // The child; for `shell`, the parent.
  std::int64_t status = 0;
  std::string_view name;
  std::string_view reason;
  std::string_view command;
};

/// Turns the bytes of a profile, in pieces of any size, into records.
class Reader {
 public:
  void feed(std::string_view bytes);

  /// The next record, valid until the next call. Empty if it needs more bytes, and after an error.
  std::optional<Record> next();

  /// Call at the end of the file.
  void finish();

  /// "LINE: what is wrong", or empty.
  const std::string& error() const { return error_; }

  /// Whether a record was left half written.
  bool was_cut() const { return was_cut_; }

 private:
  std::optional<Record> read_line(std::string_view line);
  bool read_header(std::string_view line);
  std::string_view take_text(std::string_view& fields, std::size_t index);
  std::nullopt_t fail(std::string_view problem);

  Buffer pending_;
  std::size_t position_ = 0;
  std::int64_t line_number_ = 0;
  std::optional<std::int64_t> pid_;
  std::string file_;
  std::string function_;
  Buffer texts_[3];
  std::string error_;
  bool was_cut_ = false;
};

/// The sum of two numbers from a profile, which stops at the largest rather than overflow.
inline std::int64_t sum(std::int64_t one, std::int64_t other) {
  return one > INT64_MAX - other ? INT64_MAX : one + other;
}

}  // namespace spry::profile
