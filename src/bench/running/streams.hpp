#pragma once

#include <optional>
#include <string>

#include "bench/running/launcher.hpp"

namespace spry::bench {

/// Where a command's standard streams lead.
struct Streams {
  /// "null", or a file.
  std::string input = "null";
  /// "null", "pipe", "inherit" (the errors too), or a file.
  std::string output = "null";

  bool is_shown() const { return output == "inherit"; }
};

/// The streams of one run, which `invocation` uses for as long as this lives. An input file is read
/// from its start, and an output file is emptied. Throws Failure.
class OpenStreams {
 public:
  OpenStreams(const Streams& streams, Invocation& invocation);
  OpenStreams(const OpenStreams&) = delete;
  OpenStreams& operator=(const OpenStreams&) = delete;
  ~OpenStreams() = default;

 private:
  std::optional<File> input_;
  std::optional<File> output_;
};

}  // namespace spry::bench
