#include "shell/io/reading.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "shell/profile/hooks.hpp"
#include "sys/clock.hpp"

namespace spry::io {

void Reader::open_peek_pipe() {
  if (Pipe pipe; !peek_pipe_.read_end && pipe.open() == 0) {
    peek_pipe_ = {state::make_private(std::move(pipe.read_end)),
                  state::make_private(std::move(pipe.write_end))};
  }
}

/// Copies what a private pipe holds without taking it. If that cannot be done, reads one byte.
ssize_t Reader::peek_pipe(Stream& stream, std::size_t size) {
  open_peek_pipe();
  char* room = stream.bytes_.reserve(size);
  ssize_t copied = tee(stream.descriptor_.get(), peek_pipe_.write_end.get(), size, 0);
  if (copied > 0) {
    do {
      copied = read(peek_pipe_.read_end.get(), room, size);
    } while (copied < 0 && errno == EINTR);
  }
  if (copied >= 0 || errno == EINTR) return copied;
  stream.is_private_pipe_ = false;
  return read(stream.descriptor_.get(), room, 1);
}

/// A shell that is killed cannot seek back. So the offset of a file that another process may have
/// is moved only over what the script has read.
ssize_t Reader::read_file_ahead(Stream& stream) {
  const int file = stream.descriptor_.get();
  char* room = stream.bytes_.reserve(block_size_);
  streams_.read_ahead = &stream;
  if (stream.is_private_file_) return read(file, room, block_size_);
  stream.offset_follows_ = true;
  offset_ = lseek(file, 0, SEEK_CUR);
  return offset_ < 0 ? -1 : pread(file, room, block_size_, offset_);
}

/// Replaces the stream's bytes, which have all been read, with the next ones; none at the end.
int Reader::refill(Stream& stream, const ReadLimits& limits) {
  if (stream.is_private_pipe_) stream.discard_peeked();
  if (stream.kind_ == Stream::Kind::source || stream.error_ != 0) return stream.error_;
  // Blocks grow only while nothing makes us give them back.
  constexpr std::size_t smallest_block = 256;
  block_size_ =
      streams_.read_ahead == &stream ? std::min(block_size_ * 4, largest_block) : smallest_block;
  streams_.give_back_read_ahead();
  stream.forget_bytes();
  const std::size_t size = limits.delimiter ? 1 : std::min(limits.most_bytes, largest_block);
  for (;;) {
    if (limits.deadline == 0) {
      waiter_.await(stream, POLLIN);
    } else if (const int error = waiter_.await_until(stream, limits.deadline)) {
      return error;
    }
    const ssize_t got = stream.file_type() == Stream::FileType::seekable ? read_file_ahead(stream)
                        : stream.is_private_pipe_
                            ? peek_pipe(stream, largest_block)
                            : read(stream.descriptor_.get(), stream.bytes_.reserve(size), size);
    if (got >= 0) {
      profile::may_have_blocked();
      stream.bytes_.commit(static_cast<std::size_t>(got));
      return 0;
    }
    if (const int error = waiter_.retry_after(errno)) return error;
  }
}

bool Reader::advance_offset(Stream& stream, std::size_t size) {
  const auto distance = static_cast<off_t>(size);
  const off_t reached = lseek(stream.descriptor_.get(), distance, SEEK_CUR);
  offset_ += distance;
  if (reached == offset_) return true;
  if (reached < 0) {
    stream.error_ = errno;
  } else {
    lseek(stream.descriptor_.get(), -distance, SEEK_CUR);
  }
  streams_.give_back_read_ahead();
  return false;
}

/// Takes bytes that we hold. False, and they are dropped, if another process has moved the offset.
inline bool Reader::advance(Stream& stream, std::size_t size) {
  stream.position_ += size;
  return !stream.offset_follows_ || size == 0 || advance_offset(stream, size);
}

Reader::Line Reader::read_line(int descriptor, char delimiter) {
  NoDetach::check();
  Stream* source = entries_.stream(descriptor);
  if (source == nullptr || source->kind_ == Stream::Kind::sink) return {{}, false, EBADF};
  const std::string_view ready = source->unread();
  const std::size_t length = ready.find(delimiter);
  if (length == std::string_view::npos || !advance(*source, length + 1)) {
    return gather(*source, {delimiter});
  }
  return {ready.substr(0, length), true, 0};
}

Reader::Line Reader::read_within(int descriptor, const ReadLimits& limits) {
  NoDetach::check();
  Stream* source = entries_.stream(descriptor);
  if (source == nullptr || source->kind_ == Stream::Kind::sink) return {{}, false, EBADF};
  return gather(*source, limits);
}

Reader::Line Reader::gather(Stream& stream, const ReadLimits& limits) {
  line_.clear();
  for (ReadLimits left = limits;;) {
    const std::string_view ready = stream.unread().substr(0, left.most_bytes);
    const std::string_view piece =
        left.delimiter ? ready.substr(0, ready.find(*left.delimiter)) : ready;
    if (advance(stream, std::min(piece.size() + 1, ready.size()))) {
      line_.append(piece);
      left.most_bytes -= piece.size();
      const bool is_delimited = piece.size() < ready.size();
      if (is_delimited || left.most_bytes == 0) return {line_.view(), is_delimited, 0};
    }
    // Input that is always ready, and never holds the delimiter, must time out too.
    const bool is_late =
        left.deadline != 0 && !line_.empty() && sys::microseconds_now() > left.deadline;
    const int error =
        is_late && stream.kind_ == Stream::Kind::kernel ? ETIMEDOUT : refill(stream, left);
    if (error != 0 || stream.unread().empty()) return {line_.view(), false, error};
  }
}

bool Reader::has_input(int descriptor) {
  Stream* source = entries_.stream(descriptor);
  if (source == nullptr || source->kind_ == Stream::Kind::sink) return false;
  if (source->kind_ == Stream::Kind::source || !source->unread().empty()) return true;
  if (source->is_private_pipe_) source->discard_peeked();
  return waiter_.await_until(*source, sys::microseconds_now()) == 0;
}

int Reader::read_block(Stream& file, Buffer& into, std::size_t size) {
  NoDetach::check();
  streams_.give_back_read_ahead();
  if (file.is_private_pipe_) file.discard_peeked();
  if (file.kind_ == Stream::Kind::sink) return EBADF;
  if (file.error_ != 0) return file.error_;
  if (file.kind_ == Stream::Kind::source) {
    const std::string_view block = file.unread().substr(0, size);
    into.append(block);
    file.position_ += block.size();
    return 0;
  }
  for (;;) {
    waiter_.await(file, POLLIN);
    const ssize_t got = read(file.descriptor_.get(), into.reserve(size), size);
    if (got >= 0) {
      into.commit(static_cast<std::size_t>(got));
      return 0;
    }
    if (errno != EINTR) return errno;
    scheduler_.notice_signals();
    if (state::signals::pending_fatal() != 0) return EINTR;
  }
}

int Reader::read_to_end(Stream& file, Buffer& into) {
  for (;;) {
    const std::size_t before = into.size();
    const int error = read_block(file, into, std::max<std::size_t>(before * 2, 4000));
    if (error != 0 || into.size() == before) return error;
  }
}

}  // namespace spry::io
