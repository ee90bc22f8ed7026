#pragma once

#include <sys/types.h>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "base/buffer.hpp"
#include "shell/profile/tallies.hpp"
#include "shell/profile/writer.hpp"

namespace spry::profile {

/// Divides the process's time among the lines that it runs, and records its children.
///
/// Reading the clock takes longer than a simple command does. So each command is timed only while
/// that stays a small part of the elapsed time. Beyond it, stretches of commands run untimed, with
/// one timed sample after each, and the stretches' time is shared out as the samples' was spent.
class Recorder {
 public:
  /// The shell's own variables, which are read whenever something happens.
  struct Position {
    const std::uint32_t& line;
    const std::string_view& file;
    const std::string_view& shell_name;  // What `file` is for commands that come from no file.
  };

  /// `name` stands for the shell, and for the file of such commands.
  Recorder(Writer writer, Position position, std::string name);

  void record_shell(pid_t parent);

  /// False, after a report, if the profile cannot be written.
  bool flush() { return writer_.flush(); }

  /// A command starts, or the parsing of one. Returns how many commands later to call it again.
  std::uint64_t step(bool is_parsing);

  void notice_blocking();
  void record_wait();

  void start_utility();

  /// `declined` is null if it ran.
  void end_utility(const std::string_view& name, const char* declined);

  /// Says why the real program must run instead. It overrides the next `prepare_program`.
  void note_decline(const char* reason) { declined_ = reason; }

  /// The option at which the utility that is about to decline has stopped, if any.
  void note_option(std::string_view word) { option_ = word; }

  /// Counts a subshell or a nested shell that has ended with no process, unless a utility has run
  /// since `mark`: a forking shell might have run that in the same process.
  std::int64_t utility_mark() const { return utilities_run_; }
  void count_avoided(std::int64_t mark) { avoided_ += utilities_run_ == mark ? 1 : 0; }

  /// `words` must last until the spawn or the exec.
  void prepare_program(std::span<const std::string_view> words, const char* reason);
  void record_spawn(pid_t child);
  void record_exec();

  void record_fork(pid_t child, const char* reason);
  void record_reap(pid_t child, int wait_status);
  void record_exit();

 private:
  enum class Mode : std::uint8_t { timing, skipping, sampling };

  Place here() const;
  std::int64_t take_elapsed();
  void charge();
  std::uint64_t next_stretch();
  void add_program(std::string_view kind, std::initializer_list<std::int64_t> numbers);
  void share_out_skipped();
  void add_tallies();
  void flush_if_due();

  Writer writer_;
  Position position_;
  std::string name_;
  Tallies tallies_;
  Place current_;
  Mode mode_ = Mode::timing;
  std::int64_t mark_;  // All time before this has been charged.
  std::int64_t last_flush_;
  std::int64_t last_tick_ = 0;  // Of the coarse clock.
  std::int64_t credit_;         // The time that may still go to timing commands.
  std::int64_t skipped_ = 0;
  std::uint32_t random_ = 1;
  int brief_spans_ = 0;
  const char* declined_ = nullptr;
  std::string reason_;
  std::string option_;
  std::int64_t utilities_run_ = 0;
  std::int64_t avoided_ = 0;
  std::span<const std::string_view> words_;
  Buffer command_;
};

}  // namespace spry::profile
