#pragma once

#include <poll.h>

#include <cstdint>
#include <vector>

#include "shell/io/scheduler.hpp"
#include "shell/io/streams.hpp"
#include "shell/state/state.hpp"

namespace spry::io {

/// Waits for a descriptor without starving the captures or the subshells that wait their turn.
class Waiter {
 public:
  Waiter(const state::State& state, Scheduler& scheduler, Streams& streams)
      : state_(state), scheduler_(scheduler), streams_(streams) {}

  /// After `failed`, errno says why, and each capture that was live has ended with that error.
  enum class Wakeup : std::uint8_t { ready, timed_out, failed, other };

  /// Waits once for `wanted`, a signal, `timeout`, or bytes in the live captures, which it takes.
  Wakeup poll_with_captures(pollfd wanted, int timeout);

  /// True if the stream was found ready, and the caller must not block on it.
  /// False if the caller is free to block. May detach.
  bool await(Stream& stream, short events);

  /// Waits for input until sys::microseconds_now reaches `deadline`. Returns 0 if there is some,
  /// ETIMEDOUT, or another errno value. May detach.
  int await_until(Stream& stream, std::int64_t deadline);

  /// 0 if a call that failed with `error` should be made again, and otherwise `error`.
  /// May end a subshell.
  int retry_after(int error);

  /// Waits for every writer to close `capture`, or for a signal that ends the shell.
  /// May end a subshell.
  void drain(Channel& capture);

 private:
  const state::State& state_;
  Scheduler& scheduler_;
  Streams& streams_;
  std::vector<pollfd> polled_;
};

}  // namespace spry::io
