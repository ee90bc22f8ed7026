#pragma once

#include <string_view>

#include "shell/io/entries.hpp"
#include "shell/io/waiting.hpp"

namespace spry::io {

/// Writes as the script's own process would, or as a utility's would.
class Writer {
 public:
  Writer(const state::State& state, Scheduler& scheduler, Streams& streams, Entries& entries,
         Waiter& waiter)
      : state_(state),
        scheduler_(scheduler),
        streams_(streams),
        entries_(entries),
        waiter_(waiter) {}

  /// Writes all of `bytes`, and may detach. A utility gives `fatal_signal`: a signal that would
  /// have killed it as it wrote, such as SIGPIPE, is stored there and ends no shell.
  int write(int descriptor, std::string_view bytes, int* fatal_signal = nullptr);

  /// Writes one of the shell's own errors to standard error.
  [[gnu::cold]] void write_message(std::string_view text);

  /// Whether a write would have to wait.
  bool is_full(int descriptor);

  /// The error that a program would get from closing `descriptor` after its writes.
  int close_error(int descriptor);

 private:
  friend class Handover;

  int write_to_sink(Stream& stream, std::string_view bytes, int* fatal_signal);
  int write_to_kernel(Stream& stream, std::string_view bytes, int* fatal_signal);
  void prepare_subshell(Stream& stream);
  bool must_stay_killable(Stream& stream) const;
  int write_as_program(Stream& stream, std::string_view bytes, int& fatal_signal);

  const state::State& state_;
  Scheduler& scheduler_;
  Streams& streams_;
  Entries& entries_;
  Waiter& waiter_;
};

}  // namespace spry::io
