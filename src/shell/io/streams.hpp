#pragma once

#include <cstdint>
#include <string_view>

#include "shell/io/stream.hpp"

namespace spry::io {

/// All the streams and channels that exist, whether or not a descriptor refers to them.
class Streams {
 public:
  Streams() = default;
  Streams(const Streams&) = delete;
  Streams& operator=(const Streams&) = delete;
  ~Streams() = default;

  /// `descriptor` is close-on-exec.
  StreamRef adopt(sys::Descriptor descriptor);
  StreamRef open_text(std::string_view text, std::string_view ending = "");

  /// A real pipe. Returns 0 or an errno value.
  int open_pipe(StreamRef& read_end, StreamRef& write_end);

  /// Puts a file's offset where the script believes it to be, and forgets what lies beyond. Writes,
  /// opens and spawns do this by themselves; call it before any other act that another process
  /// could notice.
  void give_back_read_ahead() noexcept {
    if (read_ahead != nullptr) rewind_read_ahead();
  }

  /// Whether a child could be filling a pipe that only this process will empty.
  bool has_live_captures() const { return live_captures > 0; }

  /// For a child that only writes to `descriptor`, and must keep no other pipe from ending.
  void close_all_but(int descriptor) noexcept;

  // For the other classes of this folder.
  Stream* newest_stream = nullptr;
  Channel* newest_channel = nullptr;
  Stream* read_ahead = nullptr;  // The one file of which we hold more than the script has read.
  std::uint64_t clock = 0;       // Orders the births of streams, channels and levels.
  int live_captures = 0;

 private:
  void rewind_read_ahead() noexcept;
};

struct Pipe {
  /// Returns 0 or an errno value.
  int open();

  sys::Descriptor read_end;
  sys::Descriptor write_end;
};

}  // namespace spry::io
