#include "shell/io/writing.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <climits>

#include "shell/io/channel.hpp"
#include "shell/profile/hooks.hpp"
#include "sys/write.hpp"

namespace spry::io {
namespace {

constexpr int mortal_patience_ms = 20;

struct Written {
  std::size_t size = 0;
  int error = 0;
  int signal = 0;
};

Written write_once(int descriptor, std::string_view bytes) {
  const ssize_t size = write(descriptor, bytes.data(), bytes.size());
  return size < 0 ? Written{.error = errno} : Written{.size = static_cast<std::size_t>(size)};
}

Written write_shielded(int descriptor, std::string_view bytes) {
  const state::signals::WriteShield shield;
  Written written = write_once(descriptor, bytes);
  written.signal = state::signals::WriteShield::raised();
  return written;
}

bool stays_full(int descriptor, int milliseconds) {
  pollfd writable{descriptor, POLLOUT, 0};
  return poll(&writable, 1, milliseconds) != 1;
}

}  // namespace

int Writer::write(int descriptor, std::string_view bytes, int* fatal_signal) {
  NoDetach::check();
  Stream* target = entries_.stream(descriptor);
  if (target == nullptr || target->kind_ == Stream::Kind::source) return EBADF;
  if (target->kind_ == Stream::Kind::sink) return write_to_sink(*target, bytes, fatal_signal);
  return write_to_kernel(*target, bytes, fatal_signal);
}

void Writer::write_message(std::string_view text) {
  Stream* target = entries_.stream(STDERR_FILENO);
  if (target == nullptr) return;
  if (target->kind_ != Stream::Kind::kernel || target->effect() != Stream::Effect::none)
    scheduler_.before_message(target->birth_);
  write(STDERR_FILENO, text);
}

bool Writer::is_full(int descriptor) {
  const int real = entries_.kernel_descriptor(descriptor);
  return real >= 0 && stays_full(real, 0);
}

int Writer::close_error(int descriptor) {
  const Stream* target = entries_.stream(descriptor);
  if (target == nullptr || target->kind_ != Stream::Kind::kernel) return 0;
  if (target->effect_ == Stream::Effect::none ||
      target->file_type_ == Stream::FileType::null_device)
    return 0;
  return sys::close_error(target->descriptor_.get());
}

int Writer::write_to_sink(Stream& stream, std::string_view bytes, int* fatal_signal) {
  Channel& channel = *stream.channel_;
  if (channel.use_ == Channel::Use::stage && channel.bytes_.size() + bytes.size() > pipe_capacity) {
    scheduler_.give_way();
    return write_to_kernel(stream, bytes, fatal_signal);
  }
  if (channel.read_end_) channel.catch_up();
  channel.bytes_.append(bytes);
  return 0;
}

/// Whether a utility could block here, and outlive a signal to the group that the shell catches.
/// Inside an in-process subshell the scheduler sees to that.
bool Writer::must_stay_killable(Stream& stream) const {
  return state::signals::outlived() != 0 && !state_.is_undoable() &&
         stream.file_type() == Stream::FileType::other;
}

[[gnu::cold]] int Writer::write_as_program(Stream& stream, std::string_view bytes,
                                           int& fatal_signal) {
  const int wait_status = scheduler_.write_from_child(stream.descriptor_.get(), bytes);
  if (!WIFSIGNALED(wait_status)) return WEXITSTATUS(wait_status);
  fatal_signal = WTERMSIG(wait_status);
  return EPIPE;
}

void Writer::prepare_subshell(Stream& stream) {
  if (stream.effect() == Stream::Effect::depends_on_writer) scheduler_.need_own_process();
  if (stream.effect() != Stream::Effect::none) scheduler_.before_effect();
}

int Writer::write_to_kernel(Stream& stream, std::string_view bytes, int* fatal_signal) {
  if (state_.is_undoable() && !bytes.empty()) prepare_subshell(stream);
  streams_.give_back_read_ahead();
  while (!bytes.empty()) {
    const bool is_mortal = fatal_signal != nullptr && must_stay_killable(stream);
    if ((fatal_signal != nullptr && stream.effect() == Stream::Effect::depends_on_writer) ||
        (is_mortal && stays_full(stream.descriptor_.get(), mortal_patience_ms))) {
      return write_as_program(stream, bytes, *fatal_signal);
    }
    // A pipe that polls as writable is sure to take only this much.
    const std::string_view piece =
        is_mortal || waiter_.await(stream, POLLOUT) ? bytes.substr(0, PIPE_BUF) : bytes;
    const int descriptor = stream.descriptor_.get();
    const bool is_isolated = fatal_signal != nullptr || state_.is_undoable();
    const Written written = (is_isolated ? write_shielded : write_once)(descriptor, piece);
    if (written.signal != 0) {
      if (fatal_signal == nullptr) scheduler_.end_by_signal(written.signal);
      *fatal_signal = written.signal;
      return EPIPE;
    }
    profile::may_have_blocked();
    bytes.remove_prefix(written.size);
    if (written.error == EAGAIN) {
      const auto wakeup = waiter_.poll_with_captures({descriptor, POLLOUT, 0}, Scheduler::forever);
      if (wakeup == Waiter::Wakeup::failed) return errno;
    } else if (written.error != 0 && written.error != EINTR) {
      return written.error;
    }
    if (!bytes.empty() && state::signals::pending() != 0) [[unlikely]] {
      scheduler_.notice_signals();
      if (state::signals::pending_fatal() != 0) return EINTR;
    }
  }
  return 0;
}

}  // namespace spry::io
