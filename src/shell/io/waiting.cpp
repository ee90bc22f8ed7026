#include "shell/io/waiting.hpp"

#include <algorithm>
#include <cerrno>
#include <climits>

#include "shell/io/channel.hpp"
#include "sys/clock.hpp"

namespace spry::io {

Waiter::Wakeup Waiter::poll_with_captures(pollfd wanted, int timeout) {
  polled_.clear();
  polled_.push_back(wanted);
  const auto count = static_cast<std::size_t>(streams_.live_captures) + 1;
  for (Channel* each = streams_.newest_channel; polled_.size() < count; each = each->older_) {
    if (each->is_live_capture()) polled_.push_back({each->read_end_.get(), POLLIN, 0});
  }
  const int ready = poll(polled_.data(), count, timeout);
  if (ready == 0) return Wakeup::timed_out;
  if (ready < 0 && errno == EINTR) return Wakeup::other;
  std::size_t index = 1;
  for (Channel* each = streams_.newest_channel; index < count; each = each->older_) {
    if (!each->is_live_capture()) continue;
    if (polled_[index++].revents != 0) each->pull();
    if (ready < 0) each->fail(errno);
  }
  if (ready < 0) return Wakeup::failed;
  return polled_[0].revents != 0 ? Wakeup::ready : Wakeup::other;
}

bool Waiter::await(Stream& stream, short events) {
  while (state_.is_undoable()) {
    if (scheduler_.patience() == Scheduler::forever && !streams_.has_live_captures()) break;
    if (stream.file_type() != Stream::FileType::other) break;
    scheduler_.before_effect();
    const Wakeup wakeup =
        poll_with_captures({stream.descriptor_.get(), events, 0}, scheduler_.patience());
    if (wakeup == Wakeup::ready) return true;
    scheduler_.notice_signals();
    if (wakeup != Wakeup::other) scheduler_.give_way();
  }
  return false;
}

int Waiter::await_until(Stream& stream, std::int64_t deadline) {
  for (;;) {
    scheduler_.before_effect();
    const auto left = static_cast<int>(
        std::clamp<std::int64_t>((deadline - sys::microseconds_now() + 999) / 1000, 0, INT_MAX));
    const int patience = scheduler_.patience();
    const bool is_impatient = patience != Scheduler::forever && patience < left;
    switch (
        poll_with_captures({stream.descriptor_.get(), POLLIN, 0}, is_impatient ? patience : left)) {
      case Wakeup::ready: return 0;
      case Wakeup::failed: return errno;
      case Wakeup::timed_out:
        if (!is_impatient) return ETIMEDOUT;
        scheduler_.give_way();
        break;
      case Wakeup::other:
        if (const int error = retry_after(EINTR)) return error;
    }
  }
}

int Waiter::retry_after(int error) {
  if (error != EINTR) return error;
  if (state_.is_undoable()) {
    scheduler_.notice_signals();
    return 0;
  }
  return (state::signals::pending_with_action() & ~state_.running_traps) != 0 ? EINTR : 0;
}

void Waiter::drain(Channel& capture) {
  while (capture.read_end_) {
    if (state::signals::pending() != 0) [[unlikely]] {
      scheduler_.notice_signals();
      if (state::signals::pending_fatal() != 0) return;
    }
    if (streams_.live_captures == 1) {
      capture.pull();
    } else {
      poll_with_captures({-1, 0, 0}, Scheduler::forever);
    }
  }
}

}  // namespace spry::io
