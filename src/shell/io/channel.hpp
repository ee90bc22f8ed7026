#pragma once

#include <cstdint>
#include <string_view>

#include "base/buffer.hpp"
#include "shell/io/stream.hpp"
#include "sys/descriptor.hpp"

namespace spry::io {

class Table;
class Waiter;

/// What Linux gives a pipe, unless the user has very many.
constexpr std::size_t pipe_capacity = std::size_t{64} * 1024;

/// A pipe that stays in memory until a program or another process needs an end of it.
/// Make it before the subshell that writes to it, and keep it until that has ended.
class Channel {
 public:
  enum class Use : std::uint8_t {
    capture,  // The shell reads it all, for a command substitution.
    stage,    // The next stage of a pipeline reads it.
  };

  Channel(Table& table, Use use);
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  ~Channel();

  /// Call once.
  StreamRef open_writer();

  /// For a stage, once the writer's subshell has ended or detached. Call once.
  StreamRef open_reader();

  /// For a capture, likewise: waits for every writer to close it. Returns 0 or an errno value.
  /// A signal may end the subshell that waits.
  int finish();

  /// Only in the process that made it: whether nothing can have been written yet.
  bool is_untouched() const { return !read_end_ && bytes_.size() == 0; }

  Buffer& captured() { return bytes_; }

 private:
  friend class Handover;
  friend class Streams;
  friend class Waiter;
  friend class Writer;

  bool is_live_capture() const { return use_ == Use::capture && read_end_; }

  /// Reads once from the real pipe.
  void pull();

  /// Takes what is in the real pipe now.
  void catch_up();
  void close_read_end();
  void fail(int error);

  Streams& streams_;
  Waiter& waiter_;
  Channel* older_;
  Channel* newer_ = nullptr;
  std::uint64_t birth_;
  Use use_;
  int error_ = 0;
  Buffer bytes_;
  sys::Descriptor read_end_;
};

}  // namespace spry::io
