#include "shell/io/streams.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include <cerrno>

#include "shell/io/channel.hpp"
#include "sys/file_systems.hpp"

namespace spry::io {

Stream::Stream(Streams& streams)
    : streams_(streams), older_(streams.newest_stream), birth_(++streams.clock) {
  if (older_ != nullptr) older_->newer_ = this;
  streams.newest_stream = this;
}

Stream::~Stream() {
  if (streams_.read_ahead == this) streams_.give_back_read_ahead();
  if (older_ != nullptr) older_->newer_ = newer_;
  (newer_ != nullptr ? newer_->older_ : streams_.newest_stream) = older_;
}

Stream::FileType Stream::file_type() {
  if (file_type_ != FileType::unknown) return file_type_;
  file_type_ = FileType::other;
  struct stat status {};
  if (fstat(descriptor_.get(), &status) != 0) return file_type_;
  // Some files of /proc and /sys look regular and empty, but cannot seek.
  if (S_ISREG(status.st_mode) &&
      (status.st_size > 0 || lseek(descriptor_.get(), 0, SEEK_CUR) >= 0)) {
    file_type_ = FileType::seekable;
  } else if (S_ISCHR(status.st_mode) && status.st_rdev == makedev(1, 3)) {
    file_type_ = FileType::null_device;
  }
  return file_type_;
}

Stream::Effect Stream::effect() {
  if (effect_ == Effect::unknown) {
    effect_ =
        sys::is_kernel_interface(descriptor_.get()) ? Effect::depends_on_writer : Effect::ordinary;
  }
  return effect_;
}

void Stream::forget_bytes() {
  bytes_.clear();
  position_ = 0;
}

void Stream::discard_peeked() {
  while (position_ > 0 && error_ == 0) {
    const ssize_t size = read(descriptor_.get(), bytes_.data(), position_);
    if (size == 0) break;
    if (size > 0) position_ -= static_cast<std::size_t>(size);
    if (size < 0 && errno != EINTR) error_ = errno;
  }
  forget_bytes();
}

StreamRef Streams::adopt(sys::Descriptor descriptor) {
  auto stream = make_ref<Stream>(*this);
  stream->descriptor_ = std::move(descriptor);
  return stream;
}

StreamRef Streams::open_text(std::string_view text, std::string_view ending) {
  auto stream = make_ref<Stream>(*this);
  stream->kind_ = Stream::Kind::source;
  stream->bytes_.reserve(text.size() + ending.size());
  stream->bytes_.append(text);
  stream->bytes_.append(ending);
  return stream;
}

int Streams::open_pipe(StreamRef& read_end, StreamRef& write_end) {
  Pipe pipe;
  if (const int error = pipe.open()) return error;
  read_end = adopt(std::move(pipe.read_end));
  write_end = adopt(std::move(pipe.write_end));
  return 0;
}

void Streams::rewind_read_ahead() noexcept {
  Stream& stream = *std::exchange(read_ahead, nullptr);
  const auto excess = static_cast<off_t>(stream.unread().size());
  if (!std::exchange(stream.offset_follows_, false) && excess > 0) {
    lseek(stream.descriptor_.get(), -excess, SEEK_CUR);
  }
  stream.forget_bytes();
}

void Streams::close_all_but(int descriptor) noexcept {
  for (Stream* each = newest_stream; each != nullptr; each = each->older_) {
    if (each->descriptor_.get() != descriptor) each->descriptor_.reset();
  }
  for (Channel* each = newest_channel; each != nullptr; each = each->older_) each->close_read_end();
}

int Pipe::open() {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) return errno;
  read_end.reset(ends[0]);
  write_end.reset(ends[1]);
  return 0;
}

}  // namespace spry::io
