#pragma once

#include <sys/stat.h>

#include <memory>
#include <string_view>
#include <vector>

#include "base/buffer.hpp"
#include "shell/utilities/awk/reader.hpp"
#include "shell/utilities/support/input.hpp"

namespace spry::utilities::awk {

/// Whether an awk may have a meaning of its own for the name of a file.
bool is_special_name(std::string_view name);

/// An input, which is loaded whole when it is opened.
struct Source {
  std::string_view name;  // Empty once it is closed, and for the main input.
  Input input;
  Reader reader;
  bool is_pipe = false;      // It was named /dev/fd/N, and the host will empty it.
  bool is_finished = false;  // It will not be read again.
};

/// What is to be written to a file.
struct Sink {
  std::string_view name;  // Followed by a NUL.
  Buffer text;
  struct stat status = {};  // All zero if there is no such file yet.
  bool truncates = false;
  bool is_open = false;
};

/// The files that a run reads and writes. Nothing is consumed or written until `commit`, so a run
/// that could tell the difference, as by reading a file that it is writing, is refused.
class Streams {
 public:
  explicit Streams(Context& context) : context_(context) {}

  Source& load(std::string_view name);

  /// For getline. Null if there is no such file.
  Source* source(std::string_view name);

  Buffer& standard_output() { return output_; }
  Buffer& sink(std::string_view name, bool appends);

  /// Returns whether it was open.
  bool close(std::string_view name);

  /// An empty name stands for all.
  void flush(std::string_view name);

  /// Does it all, and gives the outcome. It refuses only before any effect.
  Outcome commit(std::string_view program, int status);

 private:
  Source& read_back(const Sink& sink);
  Sink* find_sink(std::string_view name);
  Sink& add_sink(std::string_view name);
  void check_unread(const Sink& sink) const;
  std::string_view terminated(std::string_view name);

  // In commit.cpp.
  std::size_t input_taken() const;
  int write_files(std::string_view program);
  int write_output(std::string_view program);

  Context& context_;
  std::vector<std::unique_ptr<Source>> sources_;
  std::vector<std::unique_ptr<Sink>> sinks_;
  Source* standard_input_ = nullptr;
  std::size_t bytes_loaded_ = 0;
  Buffer output_;
  Buffer errors_;
  bool has_flushed_ = false;
  bool has_had_effect_ = false;
};

}  // namespace spry::utilities::awk
