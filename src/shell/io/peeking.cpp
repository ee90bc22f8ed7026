// Shows a utility the whole of its input, before it has decided whether to take it.

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "shell/io/reading.hpp"
#include "shell/profile/hooks.hpp"

namespace spry::io {
namespace {

// How long a utility waits for a pipe's first bytes, and then for its writers to finish, before
// the real program is started instead. The second is what an endless writer costs us.
constexpr int first_bytes_ms = 30;
constexpr int last_bytes_ms = 2;

short await_pipe(int descriptor, short events, int timeout) {
  pollfd wanted{descriptor, events, 0};
  const bool is_ready = poll(&wanted, 1, timeout) > 0;
  profile::has_waited();
  return is_ready ? wanted.revents : short{0};
}

}  // namespace

/// If a private pipe's writers finish soon, turns it into a source.
bool Reader::absorb_finished_pipe(Stream& stream) {
  stream.discard_peeked();
  const int pipe = stream.descriptor_.get();
  short events = await_pipe(pipe, POLLIN, first_bytes_ms);
  if (events == POLLIN) events = await_pipe(pipe, 0, last_bytes_ms);
  if ((events & POLLHUP) == 0 || stream.error_ != 0) return false;
  stream.kind_ = Stream::Kind::source;
  stream.is_private_pipe_ = stream.survives_exec_ = false;
  const sys::Descriptor finished = std::move(stream.descriptor_);
  for (;;) {
    const ssize_t got = read(pipe, stream.bytes_.reserve(largest_block), largest_block);
    if (got == 0) return true;
    if (got > 0) {
      stream.bytes_.commit(static_cast<std::size_t>(got));
    } else if (errno != EINTR) {
      stream.error_ = errno;
      return true;
    }
  }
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

std::optional<std::string_view> Reader::peek_all(int descriptor, std::size_t limit) {
  streams_.give_back_read_ahead();
  Stream* source = entries_.stream(descriptor);
  peeked_ = source;
  if (source == nullptr || source->kind_ == Stream::Kind::sink) return std::nullopt;
  if (source->kind_ == Stream::Kind::kernel) {
    if (source->file_type() != Stream::FileType::other) return peek_file(*source, limit);
    if (!source->is_private_pipe_ || !absorb_finished_pipe(*source)) return std::nullopt;
  }
  if (source->error_ != 0 || source->unread().size() > limit) return std::nullopt;
  return source->unread();
}

void Reader::consume_peeked(int descriptor, std::size_t size) {
  Stream& source = *entries_.stream(descriptor);
  if (source.kind_ == Stream::Kind::source) {
    source.position_ += size;
  } else if (source.file_type() == Stream::FileType::seekable) {
    lseek(source.descriptor_.get(), static_cast<off_t>(size), SEEK_CUR);
  } else {
    // The source became a pipe since the peek, when its subshell forked.
    source.bytes_.reserve(size);
    source.position_ = size;
    source.discard_peeked();
  }
}

}  // namespace spry::io
