#pragma once

#include <span>
#include <vector>

#include "shell/io/entries.hpp"
#include "shell/io/reading.hpp"
#include "shell/io/writing.hpp"
#include "spawn/plan.hpp"

namespace spry::io {

/// Brings the kernel up to date with the table, for the sake of other processes.
class Handover {
 public:
  Handover(Scheduler& scheduler, Streams& streams, Entries& entries, Reader& reader, Writer& writer)
      : scheduler_(scheduler),
        streams_(streams),
        entries_(entries),
        reader_(reader),
        writer_(writer) {}

  /// Before the subshell at `level` forks: makes real whatever both sides can reach. With
  /// `keeps_outer`, the child reaches what the enclosing redirections have replaced.
  int prepare_fork(const Entries::LevelMark& level, bool keeps_outer);

  /// In the child: closes whatever belongs to the enclosing shells alone.
  void take_over_process(const Entries::LevelMark& level, bool keeps_outer);

  /// Makes every entry real. The moves then give a program the script's descriptors. May detach.
  int prepare_spawn(bool runs_beside_us);
  std::span<const spawn::Move> moves() const { return moves_; }

  /// Whether every stream that the innermost subshell has opened writes to `capture`.
  bool has_opened_only(const Channel& capture) const;

  /// Lets go of the capture's real pipe. Later writes go to memory, or to a new pipe.
  void close_write_end(const Channel& capture);

 private:
  friend class Paths;

  int make_real(Stream& stream);
  int make_source_real(Stream& stream);
  int pour_out(Stream& stream);
  int make_sink_real(Stream& stream);
  int flush_backlog(Stream& stream);
  void mark_reachable(const Entries::LevelMark& level, bool keeps_outer);

  Scheduler& scheduler_;
  Streams& streams_;
  Entries& entries_;
  Reader& reader_;
  Writer& writer_;
  std::vector<spawn::Move> moves_;
};

}  // namespace spry::io
