#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "shell/utilities/files/quoting.hpp"
#include "shell/utilities/host.hpp"
#include "shell/utilities/support/input.hpp"
#include "shell/utilities/text/lines.hpp"

namespace spry::utilities {

/// How a program reports that it could not write.
struct WriteFailure {
  int status = 1;
  std::string_view message = "write error";
  bool names_cause = true;
  bool repeats_on_close = false;
  bool varies = false;  // With the release, or with where the output fails.
};

/// How a program reports a missing file: "BEFORE NAME AFTER: No such file or directory".
struct MissingFile {
  int status = 1;
  std::string_view before = {};
  std::string_view after = {};
  std::string (*quote)(Host&, std::string_view) = quoted_if_needed;  // Null for none.
};

/// One run of a utility that reads its operands and prints. Nothing has an effect until `finish`.
class Filter {
 public:
  Filter(Host& host, Arguments arguments) : host_(host), program_(arguments[0]) {}

  /// Loads the operands, or standard input if there are none: `limit` bytes in all. Returns null,
  /// or the reason to decline.
  [[nodiscard]] const char* load(Arguments operands, std::size_t limit = largest_input);

  /// As `load`, for a form with at most one operand.
  [[nodiscard]] const char* load_one(Arguments operands);

  /// After a load that gave `reason`: complains if its only operand is missing, or else declines.
  Outcome fail_to_load(const char* reason, const MissingFile& words = {});

  void unload() {
    inputs_.clear();
    to_consume_ = 0;
  }

  std::span<const Input> inputs() const { return inputs_; }
  std::size_t total_size() const;
  std::string_view only_text() const { return inputs_.front().bytes(); }

  /// Notes that the real program needs only `size` bytes of `input`. It would give the excess back
  /// to a file, but not to a pipe, which it reads by blocks.
  void stop_reading(const Input& input, std::size_t size, std::size_t block = 1);

  /// Has `finish` write `warning` to standard error before all else.
  void warn_first(std::string_view warning) { warning_ = warning; }

  /// Consumes standard input and writes `output`.
  Outcome finish(std::string_view output, int status = 0, const WriteFailure& failure = {});

 private:
  bool writes_whole_blocks();

  Host& host_;
  std::string_view program_;
  std::string_view warning_;
  std::string_view only_operand_ = "-";
  std::vector<Input> inputs_;
  std::size_t to_consume_ = 0;
};

}  // namespace spry::utilities
