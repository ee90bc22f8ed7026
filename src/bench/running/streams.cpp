#include "bench/running/streams.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <thread>

#include "bench/support/failure.hpp"
#include "sys/signals.hpp"

namespace spry::bench {
namespace {

/// The write end of a pipe that a thread empties for as long as the program runs.
int start_drained_pipe() {
  int ends[2] = {-1, -1};
  if (pipe2(ends, O_CLOEXEC) != 0) fail_with_errno("make", "a pipe");
  const sys::BlockedSignals for_the_thread(sys::all_signals);
  std::thread([reader = ends[0]] {
    std::array<char, 65536> dropped{};
    while (read(reader, dropped.data(), dropped.size()) > 0) {
    }
  }).detach();
  return ends[1];
}

}  // namespace

OpenStreams::OpenStreams(const Streams& streams, Invocation& invocation) {
  if (streams.input != "null") invocation.input = &input_.emplace(streams.input, O_RDONLY);
  if (streams.is_shown()) {
    output_.emplace(File::duplicate(STDOUT_FILENO, "standard output"));
  } else if (streams.output == "pipe") {
    static const int drained = start_drained_pipe();
    output_.emplace(File::duplicate(drained, "a pipe"));
  } else if (streams.output != "null") {
    output_.emplace(streams.output, O_WRONLY | O_CREAT | O_TRUNC);
  }
  if (output_) invocation.output = &*output_;
  invocation.shows_errors = streams.is_shown();
}

}  // namespace spry::bench
