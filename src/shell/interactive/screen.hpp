#pragma once

#include <sys/types.h>

#include <cstdio>
#include <memory>
#include <string>
#include <string_view>

#include "shell/interactive/clusters.hpp"

namespace spry::interactive {

struct FileCloser {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, FileCloser>;

/// The terminal that the editor writes to.
class Screen {
 public:
  Screen(File terminal, const Clusters& clusters);
  Screen(const Screen&) = delete;
  Screen& operator=(const Screen&) = delete;
  ~Screen() = default;

  /// For libedit: each stand-in that is written here shows as its cluster. Null for want of memory.
  std::FILE* stream() const { return stream_.get(); }

  int descriptor() const { return fileno(terminal_.get()); }

  /// Shows plain text at once, after all that libedit has written.
  void show(std::string_view text);

 private:
  static ssize_t on_write(void* owner, const char* bytes, std::size_t size);
  void send(std::string_view text);

  File terminal_;
  const Clusters& clusters_;
  std::string unfinished_;  // The start of a character that the stream's buffer cut off.
  File stream_;
};

}  // namespace spry::interactive
