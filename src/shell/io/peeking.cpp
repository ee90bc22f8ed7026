// Shows a utility the whole of its input, before it has decided whether to take it.

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <utility>

#include "shell/io/channel.hpp"
#include "shell/io/reading.hpp"
#include "shell/profile/hooks.hpp"

namespace spry::io {
namespace {

// How long a utility waits for a pipe's first bytes, and then for its writers to finish, before
// the real program is started instead. Nothing is taken from the pipe until they have, so a writer
// cannot tell this from a program that is slow to start.
constexpr int first_bytes_ms = 30;
constexpr int first_bytes_at_leisure_ms = 300;
constexpr int last_bytes_ms = 6;

// A writer that has put this much in a pipe will soon be stuck.
constexpr std::size_t nearly_full = pipe_capacity - 2 * std::size_t{PIPE_BUF};

std::size_t bytes_in_pipe(int descriptor) {
  int count = 0;
  return ioctl(descriptor, FIONREAD, &count) == 0 ? static_cast<std::size_t>(count) : SIZE_MAX;
}

/// Whether opening it again by its name in /dev/fd is sure to succeed at once.
bool is_own_unnamed_pipe(int descriptor) {
  constexpr std::uint32_t pipefs_magic = 0x50495045;
  struct statfs system {};
  struct stat status {};
  return fstatfs(descriptor, &system) == 0 &&
         static_cast<std::uint32_t>(system.f_type) == pipefs_magic &&
         fstat(descriptor, &status) == 0 && status.st_uid == geteuid();
}

short await_pipe(int descriptor, short events, int timeout) {
  pollfd wanted{descriptor, events, 0};
  const bool is_ready = poll(&wanted, 1, timeout) > 0;
  profile::has_waited();
  return is_ready ? wanted.revents : short{0};
}

}  // namespace

/// Then the writers' messages would overtake output that a utility held back.
bool Reader::output_joins_messages() {
  Stream* output = entries_.stream(STDOUT_FILENO);
  const Stream* messages = entries_.stream(STDERR_FILENO);
  if (output == nullptr || messages == nullptr) return false;
  if (output->kind_ != Stream::Kind::kernel || messages->kind_ != Stream::Kind::kernel)
    return output == messages;
  struct stat one {};
  struct stat other {};
  return output->file_type() != Stream::FileType::null_device &&
         fstat(output->descriptor_.get(), &one) == 0 &&
         fstat(messages->descriptor_.get(), &other) == 0 && one.st_dev == other.st_dev &&
         one.st_ino == other.st_ino;
}

/// Whether the pipe's writers have all finished, or do so soon. May detach.
bool Reader::await_writers(Stream& stream, std::size_t limit, int patience_ms) {
  const int pipe = stream.descriptor_.get();
  if (state::signals::outlived() != 0 && (await_pipe(pipe, 0, 0) & POLLHUP) != 0) return true;
  const bool may_wait =
      !stream.has_slow_writer_ && !output_joins_messages() && scheduler_.make_killable();
  const short events = await_pipe(pipe, POLLIN, may_wait ? patience_ms : 0);
  bool has_ended = (events & POLLHUP) != 0;
  for (int turn = 0; may_wait && events == POLLIN && !has_ended && turn < last_bytes_ms; ++turn) {
    if (bytes_in_pipe(pipe) > std::min(limit, nearly_full)) break;
    has_ended = (await_pipe(pipe, 0, 1) & POLLHUP) != 0;
  }
  // The signal that has ended the writers would have ended the reader too.
  scheduler_.notice_signals();
  stream.has_slow_writer_ |= !has_ended;
  return has_ended;
}

/// Turns a private pipe that has no writers into a source.
void Reader::absorb(Stream& stream) {
  const int pipe = stream.descriptor_.get();
  stream.kind_ = Stream::Kind::source;
  stream.is_private_pipe_ = stream.survives_exec_ = false;
  const sys::Descriptor finished = std::move(stream.descriptor_);
  for (;;) {
    const ssize_t got = read(pipe, stream.bytes_.reserve(largest_block), largest_block);
    if (got == 0) return;
    if (got > 0) {
      stream.bytes_.commit(static_cast<std::size_t>(got));
    } else if (errno != EINTR) {
      stream.error_ = errno;
      return;
    }
  }
}

/// For a source or a private pipe.
std::optional<std::string_view> Reader::peek_finished(Stream& stream, std::size_t limit,
                                                      int patience_ms) {
  if (stream.kind_ == Stream::Kind::kernel) {
    if (!stream.is_private_pipe_) return std::nullopt;
    stream.discard_peeked();
    if (stream.error_ != 0 || !await_writers(stream, limit, patience_ms) ||
        !stream.is_private_pipe_)
      return std::nullopt;
    absorb(stream);
  }
  if (stream.error_ != 0 || stream.unread().size() > limit) return std::nullopt;
  return stream.unread();
}

/// For a pipe that other processes hold too, which must stay as it is.
std::optional<std::string_view> Reader::copy_finished(Stream& stream, std::size_t limit) {
  const int pipe = stream.descriptor_.get();
  if (!is_own_unnamed_pipe(pipe) || !await_writers(stream, limit, first_bytes_ms))
    return std::nullopt;
  const std::size_t size = bytes_in_pipe(pipe);
  if (size > limit) return std::nullopt;
  open_peek_pipe();
  char* room = pipe_copy_.reserve(size + 1);
  ssize_t got = tee(pipe, peek_pipe_.write_end.get(), size + 1, SPLICE_F_NONBLOCK);
  if (got > 0) got = read(peek_pipe_.read_end.get(), room, size + 1);
  if (std::cmp_not_equal(got, size)) return std::nullopt;
  return std::string_view(room, size);
}

std::optional<std::string_view> Reader::peek_file(Stream& stream, std::size_t limit) {
  const int file = stream.descriptor_.get();
  struct stat status {};
  const off_t start = lseek(file, 0, SEEK_CUR);
  if (start < 0 || fstat(file, &status) != 0) return std::nullopt;
  const auto expected = static_cast<std::size_t>(std::max<off_t>(status.st_size - start, 0));
  if (expected > limit) return std::nullopt;
  // A file whose size is not what it claims, as in /proc, is left to the real program.
  line_.clear();
  const ssize_t got = pread(file, line_.reserve(expected + 1), expected + 1, start);
  if (got != static_cast<ssize_t>(expected)) return std::nullopt;
  line_.commit(expected);
  return line_.view();
}

std::optional<std::string_view> Reader::peek_all(int descriptor, std::size_t limit,
                                                 bool is_at_leisure) {
  streams_.give_back_read_ahead();
  Stream* source = entries_.stream(descriptor);
  peeked_ = source;
  if (source == nullptr || source->kind_ == Stream::Kind::sink) return std::nullopt;
  if (source->kind_ == Stream::Kind::kernel && source->file_type() != Stream::FileType::other)
    return peek_file(*source, limit);
  const bool waits_long = is_at_leisure && !streams_.has_live_captures();
  return peek_finished(*source, limit, waits_long ? first_bytes_at_leisure_ms : first_bytes_ms);
}

std::optional<std::string_view> Reader::peek_whole_pipe(int descriptor, std::size_t limit,
                                                        bool is_meant_for_us) {
  Stream* source = entries_.stream(descriptor);
  if (source == nullptr || source->kind_ == Stream::Kind::sink) return std::nullopt;
  const bool is_shared = source->kind_ == Stream::Kind::kernel && !source->is_private_pipe_;
  return is_shared && is_meant_for_us ? copy_finished(*source, limit)
                                      : peek_finished(*source, limit, first_bytes_ms);
}

void Reader::consume_peeked(int descriptor, std::size_t size) {
  Stream& source = *entries_.stream(descriptor);
  if (source.kind_ == Stream::Kind::source) {
    source.position_ += size;
  } else if (source.file_type() == Stream::FileType::seekable) {
    lseek(source.descriptor_.get(), static_cast<off_t>(size), SEEK_CUR);
  } else {
    // Others hold it too, or the source became a pipe since the peek, when its subshell forked.
    source.bytes_.reserve(size);
    source.position_ = size;
    source.discard_peeked();
  }
}

}  // namespace spry::io
