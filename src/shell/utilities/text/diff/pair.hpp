#pragma once

#include <algorithm>

#include "base/text.hpp"
#include "shell/utilities/support/missing.hpp"
#include "shell/utilities/support/output.hpp"
#include "shell/utilities/text/filter.hpp"

// What cmp and diff share.
namespace spry::utilities::diff {

constexpr int different = 1;
constexpr int trouble = 2;
constexpr Outcome files_differ = decline("files differ");

/// Whether every release prints the name as it is.
inline bool is_plain_name(std::string_view name) {
  return !name.empty() && std::ranges::all_of(name, [](char byte) {
    return is_name_byte(byte) || std::string_view("%+,-./@").find(byte) != std::string_view::npos;
  });
}

inline bool may_name_as_missing(Host& host, std::string_view path) {
  return may_report_missing(host, path) && (is_plain_name(path) || goes_to_null(host, 2));
}

/// The two inputs.
class Pair {
 public:
  Pair(Host& host, Arguments arguments) : host_(host), filter_(host, arguments) {}

  /// Returns null, or the reason to decline.
  const char* load(Arguments paths, bool prints_differences) {
    // Where a difference would be printed, the files may be read in vain.
    const std::size_t limit = std::size_t{prints_differences ? 128U : 512U} << 10;
    if (const char* reason = filter_.load(paths, limit)) return reason;
    // The real ones would not read it.
    const bool is_one_file = is_same_file(input(0).status(), input(1).status());
    const bool is_shared = is_one_file && input(0).status().st_ino != 0 && has_stream();
    return is_shared ? "input is compared with itself" : nullptr;
  }

  const Input& input(std::size_t index) const { return filter_.inputs()[index]; }
  std::string_view first() const { return input(0).bytes(); }
  std::string_view second() const { return input(1).bytes(); }

  /// Whether others could tell how far an input was read.
  bool has_stream() const { return std::ranges::any_of(filter_.inputs(), is_stream); }

  /// Whether the real program takes all of each stream even if it stops after its first read.
  bool drains_at_once() const {
    constexpr std::size_t smallest_read = 4096;
    return std::ranges::none_of(filter_.inputs(), [](const Input& input) {
      return is_stream(input) && (input.is_regular_file() || input.bytes().size() > smallest_read);
    });
  }

  Outcome finish(std::string_view output, int status) {
    return filter_.finish(output, status, {.status = trouble, .message = "standard output"});
  }

  Outcome finish_with_message(std::string_view message) {
    if (is_closed(host_, 2)) return decline("closed output");
    filter_.warn_first(message);
    return finish({}, different);
  }

 private:
  static bool is_stream(const Input& input) {
    return input.is_standard_input() || S_ISFIFO(input.status().st_mode);
  }

  Host& host_;
  Filter filter_;
};

}  // namespace spry::utilities::diff
