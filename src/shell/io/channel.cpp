#include "shell/io/channel.hpp"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "shell/io/table.hpp"

namespace spry::io {

Channel::Channel(Table& table, Use use)
    : streams_(table),
      waiter_(table),
      older_(streams_.newest_channel),
      birth_(++streams_.clock),
      use_(use) {
  if (older_ != nullptr) older_->newer_ = this;
  streams_.newest_channel = this;
}

Channel::~Channel() {
  close_read_end();
  if (older_ != nullptr) older_->newer_ = newer_;
  (newer_ != nullptr ? newer_->older_ : streams_.newest_channel) = older_;
}

void Channel::close_read_end() {
  if (!read_end_) return;
  read_end_.reset();
  if (use_ == Use::capture) --streams_.live_captures;
}

StreamRef Channel::open_writer() {
  auto stream = make_ref<Stream>(streams_);
  stream->kind_ = Stream::Kind::sink;
  stream->channel_ = this;
  return stream;
}

StreamRef Channel::open_reader() {
  auto stream = make_ref<Stream>(streams_);
  if (read_end_) {
    stream->descriptor_ = std::move(read_end_);
    stream->file_type_ = Stream::FileType::other;
    stream->is_private_pipe_ = true;
  } else {
    stream->kind_ = Stream::Kind::source;
    stream->bytes_.swap(bytes_);
  }
  return stream;
}

void Channel::fail(int error) {
  error_ = error;
  close_read_end();
}

void Channel::pull() {
  const std::size_t room = std::clamp<std::size_t>(bytes_.size() * 4, 1000, pipe_capacity);
  const ssize_t size = read(read_end_.get(), bytes_.reserve(room), room);
  if (size > 0) {
    bytes_.commit(static_cast<std::size_t>(size));
  } else if (size == 0) {
    close_read_end();
  } else if (errno != EINTR) {
    fail(errno);
  }
}

void Channel::catch_up() {
  // A background writer could keep the pipe full for ever, but what it adds from now on
  // has no claim to come first. No pipe holds more than this by default.
  constexpr std::size_t largest_pipe = std::size_t{1024} * 1024;
  const std::size_t enough = bytes_.size() + largest_pipe;
  while (read_end_ && bytes_.size() < enough) {
    pollfd readable{read_end_.get(), POLLIN, 0};
    const int ready = poll(&readable, 1, 0);
    if (ready == 0) return;
    if (ready > 0) {
      pull();
    } else if (errno != EINTR) {
      fail(errno);
    }
  }
}

int Channel::finish() {
  if (read_end_) waiter_.drain(*this);
  return error_;
}

}  // namespace spry::io
