#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "shell/io/streams.hpp"
#include "shell/state/state.hpp"

namespace spry::io {

/// Which stream each of the script's descriptors refers to, and how changes to that are undone.
/// Nothing here blocks or detaches.
class Entries {
 public:
  Entries(const state::State& state, Streams& streams) : state_(state), streams_(streams) {}

  /// Null if it is closed.
  Stream* stream(int descriptor) {
    const auto index = static_cast<std::size_t>(descriptor);
    if (index >= slots_.size() || !slots_[index].is_known) [[unlikely]]
      return discover(descriptor);
    return slots_[index].stream.get();
  }

  bool is_open(int descriptor) { return stream(descriptor) != nullptr; }
  bool is_terminal(int descriptor);

  /// The kernel's descriptor behind it; -1 if it is closed or in memory.
  int kernel_descriptor(int descriptor);

  /// The entry as it was before the subshells that share this process began.
  Stream* stream_of_process(int descriptor);

  /// The first closed descriptor from `least` on; -1 if the limit allows none.
  int lowest_free(int least);

  /// Changes an entry until `undo_redirections`. A null stream closes it. Returns 0 or EBADF.
  int redirect(int descriptor, StreamRef replacement);
  std::size_t redirection_mark() const { return redirections_.size(); }
  void undo_redirections(std::size_t mark) noexcept { restore(redirections_, mark); }

  /// Only in a subshell that has a process, and is about to end.
  void undo_outer_redirections() noexcept {
    undo_redirections(first_undoable_);
    level_.redirections = outer_redirections_ = first_undoable_;
  }

  /// For `exec`: those since `mark` last until the subshell or the shell ends.
  void keep_redirections(std::size_t mark);

  /// What `descriptor` was before the redirections since `mark`.
  StreamRef stream_before(std::size_t mark, int descriptor);

  /// Changes an entry until the innermost subshell, or the shell, ends.
  void bind(int descriptor, StreamRef replacement);

  /// Keeps an entry from programs for as long as it refers to the same stream.
  void withhold(int descriptor);

  /// Closes those entries until the innermost subshell ends.
  void close_withheld() {
    if (has_withheld_) [[unlikely]]
      close_each_withheld();
  }

  /// Gives `stream` a descriptor until `end_loans`, whatever `exec` does meanwhile; -1 if none is
  /// free.
  int lend(StreamRef stream);
  std::size_t loan_mark() const { return loans_.size(); }
  void end_loans(std::size_t mark) noexcept { restore(loans_, mark); }

  /// Only while no change is waiting to be undone in this process.
  void mirror_in_kernel();

  struct LevelMark {
    std::size_t redirections = 0;
    std::size_t kept = 0;
    std::uint64_t birth = 0;
  };

  LevelMark new_level() noexcept { return {redirections_.size(), kept_.size(), ++streams_.clock}; }

  /// Returns the enclosing level, for `leave_subshell`.
  LevelMark enter_subshell(const LevelMark& level) noexcept { return std::exchange(level_, level); }
  void leave_subshell(const LevelMark& outer) noexcept {
    if (redirections_.size() > level_.redirections) [[unlikely]]
      restore(redirections_, level_.redirections);
    if (kept_.size() > level_.kept) restore(kept_, level_.kept);
    level_ = outer;
  }

 private:
  friend class Handover;

  struct Slot {
    StreamRef stream;
    std::uint64_t withheld_birth = 0;  // Of the stream that `withhold` found here.
    bool is_known = false;             // False until we have asked whether it was inherited.
  };

  struct Saved {
    int descriptor;
    StreamRef stream;
    std::uint64_t level_birth;
  };

  static bool is_withheld(const Slot& slot) {
    return slot.withheld_birth != 0 && slot.stream && slot.stream->birth_ == slot.withheld_birth;
  }

  int free_for_pipe();
  void close_each_withheld();
  Stream* discover(int descriptor);
  StreamRef& entry(int descriptor) { return slots_[static_cast<std::size_t>(descriptor)].stream; }
  void restore(std::vector<Saved>& log, std::size_t mark) noexcept;
  bool is_restored_anyway(int descriptor, std::size_t mark) const;

  // mirroring.cpp
  void mirror_entry(int descriptor);
  bool vacate(int kernel_number);

  const state::State& state_;
  Streams& streams_;
  LevelMark level_;
  std::uint64_t process_birth_ = 0;     // Of the level that owns this process.
  std::size_t outer_redirections_ = 0;  // Those made by enclosing shells in other processes.
  std::size_t first_undoable_ = 0;      // What the earlier ones replaced is closed here.
  bool has_withheld_ = false;
  std::vector<Slot> slots_;
  std::vector<Saved> redirections_;
  std::vector<Saved> kept_;
  std::vector<Saved> loans_;
};

}  // namespace spry::io
