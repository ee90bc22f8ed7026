#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/buffer.hpp"
#include "base/ref.hpp"
#include "sys/descriptor.hpp"

namespace spry::io {

class Channel;
class Streams;

/// What a script's descriptor refers to: the counterpart of the kernel's open file.
/// Only this folder looks inside.
class Stream : public Counted {
 public:
  explicit Stream(Streams& streams);
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream();

 private:
  friend class Channel;
  friend class Entries;
  friend class Handover;
  friend class Paths;
  friend class Reader;
  friend class Streams;
  friend class Waiter;
  friend class Writer;

  enum class Kind : std::uint8_t {
    kernel,  // `descriptor_`.
    source,  // The read end of a pipe with no writer left, which holds `unread()`.
    sink,    // The write end of `channel_`, with a `descriptor_` too once a program has needed it.
  };

  enum class FileType : std::uint8_t { unknown, seekable, null_device, other };

  /// What a write does.
  enum class Effect : std::uint8_t { unknown, none, ordinary, depends_on_writer };

  std::string_view unread() const { return bytes_.view_from(position_); }
  FileType file_type();
  Effect effect();
  void forget_bytes();

  /// Takes from a private pipe the bytes that the script has read from our copy of them.
  void discard_peeked();

  Streams& streams_;
  Stream* newer_ = nullptr;
  Stream* older_ = nullptr;
  std::uint64_t birth_;
  Kind kind_ = Kind::kernel;
  FileType file_type_ = FileType::unknown;
  Effect effect_ = Effect::unknown;
  bool survives_exec_ = false;
  bool is_no_terminal_ = false;   // As far as we have asked.
  bool is_private_pipe_ = false;  // No other process reads it, so we may peek.
  bool is_private_file_ = false;  // No other process has it, so its offset may run ahead.
  bool offset_follows_ = false;   // `bytes_` is a copy, and the file's offset is at `position_`.
  bool has_slow_writer_ = false;  // A utility has waited for its end in vain.
  bool is_reachable_ = false;     // Used only around a fork.
  int error_ = 0;                 // Bytes were lost, so nobody may read on.
  sys::Descriptor descriptor_;
  Channel* channel_ = nullptr;
  Buffer bytes_;  // A source's content, or what has been read ahead of the script.
  std::size_t position_ = 0;
};

using StreamRef = Ref<Stream>;

struct Opened {
  StreamRef stream;
  int error = 0;
};

}  // namespace spry::io
