#pragma once

#include "shell/io/channel.hpp"
#include "shell/io/entries.hpp"
#include "shell/io/handover.hpp"
#include "shell/io/paths.hpp"
#include "shell/io/reading.hpp"
#include "shell/io/scheduler.hpp"
#include "shell/io/waiting.hpp"
#include "shell/io/writing.hpp"

namespace spry::io {

/// The script's descriptors. A redirection changes this table and not the kernel's, which catches
/// up when a program is started. It only joins its parts, each of which is given those that it may
/// touch. Functions that return an int error give 0 or an errno value.
class Table : Streams,
              public Entries,
              Waiter,
              public Reader,
              public Writer,
              public Handover,
              public Paths {
 public:
  Table(state::State& state, Scheduler& scheduler)
      : Entries(state, *this),
        Waiter(state, scheduler, *this),
        Reader(scheduler, *this, *this, *this),
        Writer(state, scheduler, *this, *this, *this),
        Handover(scheduler, *this, *this, *this, *this),
        Paths(state, scheduler, *this, *this, *this, *this) {}

  using Opened = io::Opened;
  using Streams::adopt;
  using Streams::close_all_but;
  using Streams::give_back_read_ahead;
  using Streams::has_live_captures;
  using Streams::open_pipe;
  using Streams::open_text;
  using Waiter::poll_with_captures;
  using Waiter::Wakeup;

 private:
  friend class Channel;
};

/// Redirections made in its lifetime end with it.
class RedirectionScope {
 public:
  explicit RedirectionScope(Entries& entries)
      : entries_(entries), mark_(entries.redirection_mark()) {}
  RedirectionScope(const RedirectionScope&) = delete;
  RedirectionScope& operator=(const RedirectionScope&) = delete;
  ~RedirectionScope() {
    if (entries_.redirection_mark() != mark_) entries_.undo_redirections(mark_);
  }

  std::size_t mark() const { return mark_; }

  /// Lets them last until the next scope around this one ends, or the subshell.
  void leave_to_outer() { mark_ = entries_.redirection_mark(); }

 private:
  Entries& entries_;
  std::size_t mark_;
};

/// The descriptors that are lent in its lifetime are closed with it.
class LoanScope {
 public:
  explicit LoanScope(Entries& entries) : entries_(entries), mark_(entries.loan_mark()) {}
  LoanScope(const LoanScope&) = delete;
  LoanScope& operator=(const LoanScope&) = delete;
  ~LoanScope() { entries_.end_loans(mark_); }

 private:
  Entries& entries_;
  std::size_t mark_;
};

}  // namespace spry::io
