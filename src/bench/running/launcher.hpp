#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "bench/results/sample.hpp"
#include "bench/support/file.hpp"

namespace spry::bench {

struct Invocation {
  std::string path{};
  std::vector<std::string> arguments{};
  std::vector<std::string> environment{};
  /// Empty to stay in ours.
  std::string directory{};
  /// Where standard output goes; null to drop it.
  const File* output = nullptr;
  /// Null for /dev/null.
  const File* input = nullptr;
  /// Otherwise the error output is kept, to explain a failure.
  bool shows_errors = false;
};

struct Outcome {
  enum class End { succeeded, failed, not_started, interrupted };

  End end = End::succeeded;
  Sample sample{};
  /// Such as "exited with status 1".
  std::string problem{};
  /// As a shell would give it.
  int status = 0;
};

/// Times programs, one at a time, with as little as there can be between the clock and the child:
/// vfork, execve and wait4. It does without libspry, which is among the things that it measures.
///
/// While it exists, SIGINT, SIGTERM, SIGHUP and SIGQUIT end the running child and all that it
/// started, and are held for `end_by_held_signal`. There can be only one.
class Launcher {
 public:
  /// A `timeout` of 0 is none.
  explicit Launcher(double timeout);
  Launcher(const Launcher&) = delete;
  Launcher& operator=(const Launcher&) = delete;
  ~Launcher();

  Outcome run(const Invocation& invocation);

  /// The problem of the latest outcome, and the end of that program's error output.
  std::string explain(std::string_view name, const Outcome& outcome) const;

 private:
  double peak_memory_of(const rusage& usage);
  std::string describe(int status) const;
  void end_strays() const;

  double timeout_;
  bool any_timed_out_ = false;
  double own_peak_ = 0;
  File null_;
  File errors_;
  /// Children that we had from the start, such as a shell's process substitution.
  std::vector<pid_t> inherited_;
};

bool is_interrupted();

/// Ends the program by the signal that interrupted it, if one did, so that its caller stops too.
void end_by_held_signal();

/// Keeps this program and its children to the CPUs of a list such as "0,2-3".
void pin_to_cpus(const std::string& list);

/// The file that execvp would run, given `search_path`; empty if there is none.
std::string find_program(const std::string& name, const std::string& search_path);

/// Our PATH, or the usual one if there is none.
std::string own_search_path();

}  // namespace spry::bench
