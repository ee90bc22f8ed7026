#pragma once

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <string_view>

#include "shell/io/entries.hpp"
#include "shell/io/waiting.hpp"

namespace spry::io {

/// Where a read stops, other than at the end of the input.
struct ReadLimits {
  std::optional<char> delimiter;
  std::size_t most_bytes = SIZE_MAX;
  std::int64_t deadline = 0;  // For sys::microseconds_now; 0 for none.
};

/// Reads in blocks wherever nobody can tell that from reading a byte at a time, even if the shell
/// is killed. A read may detach.
class Reader {
 public:
  Reader(Scheduler& scheduler, Streams& streams, Entries& entries, Waiter& waiter)
      : scheduler_(scheduler), streams_(streams), entries_(entries), waiter_(waiter) {}

  struct Line {
    std::string_view text;  // Without the delimiter. Valid until the table is next used.
    bool is_delimited = false;
    int error = 0;  // EINTR if a signal waits to be acted on; `text` is what came before it.
  };

  /// Reads through the next `delimiter`. As far as anyone can tell, it takes nothing more.
  Line read_line(int descriptor, char delimiter);

  /// The same within limits. The error is ETIMEDOUT if the deadline passes.
  Line read_within(int descriptor, const ReadLimits& limits);

  /// Whether a read would return at once.
  bool has_input(int descriptor);

  /// Appends up to `size` bytes, for a caller that will read to the end; none once it is there.
  int read_block(Stream& file, Buffer& into, std::size_t size);

  int read_to_end(Stream& file, Buffer& into);

  /// All that is left to read, if that can be known and is at most `limit` bytes.
  /// Valid until the next read or redirection. One who holds up nothing by waiting `is_at_leisure`.
  std::optional<std::string_view> peek_all(int descriptor, std::size_t limit,
                                           bool is_at_leisure = false);

  /// The same for an unnamed pipe alone, leaving the result of `peek_all` valid. One that other
  /// processes hold is refused unless it `is_meant_for_us`, since they could read the same bytes.
  std::optional<std::string_view> peek_whole_pipe(int descriptor, std::size_t limit,
                                                  bool is_meant_for_us);
  void consume_peeked(int descriptor, std::size_t size);

 private:
  friend class Handover;

  static constexpr std::size_t largest_block = std::size_t{32} * 1024;

  Line gather(Stream& stream, const ReadLimits& limits);
  bool advance(Stream& stream, std::size_t size);
  bool advance_offset(Stream& stream, std::size_t size);
  int refill(Stream& stream, const ReadLimits& limits);
  ssize_t read_file_ahead(Stream& stream);
  void open_peek_pipe();
  ssize_t peek_pipe(Stream& stream, std::size_t size);

  // peeking.cpp
  std::optional<std::string_view> peek_file(Stream& stream, std::size_t limit);
  std::optional<std::string_view> peek_finished(Stream& stream, std::size_t limit, int patience_ms);
  std::optional<std::string_view> copy_finished(Stream& stream, std::size_t limit);
  bool output_joins_messages();
  bool await_writers(Stream& stream, std::size_t limit, int patience_ms);
  static void absorb(Stream& stream);

  Scheduler& scheduler_;
  Streams& streams_;
  Entries& entries_;
  Waiter& waiter_;
  const Stream* peeked_ = nullptr;  // The last that `peek_all` looked at, which may be gone.
  std::size_t block_size_ = 0;
  off_t offset_ = 0;  // Of the file that is read ahead, if its offset follows the script.
  Buffer line_;
  Buffer pipe_copy_;
  Pipe peek_pipe_;
};

}  // namespace spry::io
