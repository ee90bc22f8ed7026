#pragma once

#include <sys/stat.h>

#include <cstddef>
#include <string_view>

#include "base/buffer.hpp"
#include "shell/utilities/host.hpp"
#include "shell/utilities/support/paths.hpp"

namespace spry::utilities {

/// The whole of a file operand, or of standard input for "-". Loading consumes nothing, so the
/// utility may still decline afterwards.
class Input {
 public:
  /// Returns null, or the reason to decline: the input is missing, is over `limit` bytes, is not a
  /// regular file, /dev/null or one of the shell's pipes as /dev/fd/N, or is also standard output.
  /// `operand` is followed by a NUL.
  [[nodiscard]] const char* load(Host& host, std::string_view operand, std::size_t limit);

  std::string_view bytes() const { return bytes_; }
  bool is_standard_input() const { return is_standard_input_; }

  /// False for a pipe, a here-document and /dev/null.
  bool is_regular_file() const { return S_ISREG(status_.st_mode); }

  /// All zero for standard input from memory. A pipe that is named has only a type and a number.
  const struct stat& status() const { return status_; }

  /// Moves standard input past `size` bytes, or past all. Does nothing for a file operand.
  void consume(Host& host, std::size_t size) const;
  void consume(Host& host) const { consume(host, bytes_.size()); }

 private:
  const char* load_standard_input(Host& host, std::size_t limit);
  const char* load_pipe(Host& host, int descriptor, std::size_t limit);
  const char* load_file(Host& host, const char* path, std::size_t limit);

  Buffer storage_;
  std::string_view bytes_;
  bool is_standard_input_ = false;
  struct stat status_ = {};
};

/// Returns the reason why some of several operands could not be loaded, if that shows without
/// reading the others. `limit` is for all together.
const char* check_sizes(Host& host, Arguments operands, std::size_t limit);

/// Whether standard output is the regular file that `status` describes.
bool is_standard_output(Host& host, const struct stat& status);

/// Reads a file that `status` describes. Returns null, or the reason to decline.
const char* read_whole(const File& file, const struct stat& status, std::size_t limit, Buffer& to);

/// Reads a regular file by its absolute path. False if it cannot, or if that is over `limit` bytes.
bool read_small_file(const char* path, std::size_t limit, Buffer& to);

/// read(2), carried on after a signal.
long read_some(int descriptor, char* to, std::size_t size);

}  // namespace spry::utilities
