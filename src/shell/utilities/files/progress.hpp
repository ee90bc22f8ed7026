#pragma once

#include <string_view>

#include "shell/utilities/host.hpp"

namespace spry::utilities {

/// The outcome of a utility that changes files step by step. A failure before the first change
/// makes it decline. A later one is reported in the real program's words.
class Progress {
 public:
  Progress(Host& host, Arguments arguments) : host_(host), program_(arguments[0]) {}

  Host& host() const { return host_; }

  void note_change() { has_changed_ = true; }

  /// Has the next failure reported even before a change, if a message about `path` is sure.
  void expect_failure(std::string_view path);

  /// Reports "PROGRAM: ACTION 'PATH': ERROR".
  void fail(std::string_view action, std::string_view path, int error);

  /// Reports "PROGRAM: ACTION 'PATH' WORD 'OTHER': ERROR".
  void fail(std::string_view action, std::string_view path, std::string_view word,
            std::string_view other, int error);

  /// Reports "PROGRAM: MESSAGE: ERROR".
  void fail(std::string_view message, int error);

  /// The whole outcome for a call whose one fault is that `path` does not exist.
  Outcome fail_as_missing(std::string_view action, std::string_view path);

  /// The caller must then stop.
  bool has_declined() const { return outcome_.declined != nullptr; }

  Outcome outcome() const { return outcome_; }

 private:
  Host& host_;
  std::string_view program_;
  bool has_changed_ = false;
  Outcome outcome_;
};

}  // namespace spry::utilities
