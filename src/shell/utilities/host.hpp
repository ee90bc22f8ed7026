#pragma once

#include <sys/types.h>

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "base/function_ref.hpp"
#include "shell/utilities/identity/model.hpp"

namespace spry::utilities {

/// What a descriptor of the utility leads to.
struct Endpoint {
  enum class Kind { closed, memory, kernel };

  Kind kind = Kind::closed;  // `memory` stands for a pipe.
  int descriptor = -1;       // For `kernel`: may be given to fstat and isatty, and nothing else.
};

/// argv, with the name as typed first. Each is followed by a NUL.
using Arguments = std::span<const std::string_view>;

/// A program that a utility starts. support/launcher.hpp makes these.
struct Command {
  const char* path;
  Arguments arguments;
  char* const* environment;  // Ends in null.
  /// Is given the errno value if the program cannot be started. Says so, and returns a status.
  FunctionRef<int(int)> report_failure;
  bool reads_nothing = false;  // Its standard input is /dev/null.
  bool replaces = false;       // As by exec: the utility may do no more than return the status.
};

class Environment {
 public:
  /// The value in the environment that the program would get, or null.
  virtual const char* environment(std::string_view name) = 0;

 protected:
  ~Environment() = default;
};

/// The process that a utility would have been. The shell implements it.
///
/// Whatever reads, writes, runs or waits may unwind the utility with an exception, when it is
/// killed or carries on in a forked child. So destructors free memory and descriptors, and do no
/// more.
class Host : public Environment {
 public:
  /// The working directory, for the *at calls. The process's own may be another.
  virtual int directory() = 0;

  virtual mode_t umask() = 0;

  virtual Endpoint endpoint(int descriptor) = 0;

  /// All that is left of standard input, without consuming it. Empty if that is more than
  /// `limit` bytes or cannot be known. It stays valid until the utility returns.
  virtual std::optional<std::string_view> peek_input(std::size_t limit) = 0;

  /// Moves standard input past `size` of the bytes that were peeked.
  virtual void consume_input(std::size_t size) = 0;

  /// Writes all of `bytes` to descriptor 1 or 2. Returns 0 or an errno value.
  virtual int write(int descriptor, std::string_view bytes) = 0;

  /// The errno value that closing standard output gives for what was written since the last call,
  /// or 0. NFS and quotas may tell of a lost write only then.
  virtual int close_output() = 0;

  /// All that is left in the pipe that /dev/fd/`descriptor` would open, which is emptied unless the
  /// utility declines. Empty as for `peek_input`, or if that is no pipe. Copy it at once.
  virtual std::optional<std::string_view> peek_pipe(int /*descriptor*/, std::size_t /*limit*/) {
    return std::nullopt;
  }

  /// For a utility that is listed as only printing, before a call in which it changes files.
  /// If this is false, it must decline.
  virtual bool begin_changes() { return true; }

  /// Whether the real program will run next, and be expected to do the same.
  virtual bool is_rehearsal() { return false; }

  /// The point after which a utility cannot decline. `work` gives the status. It runs as a process
  /// would, so a signal to the whole group ends it even if the shell has a trap.
  virtual int commit(FunctionRef<int()> work) { return work(); }

  /// Call about every millisecond of long work, to let other stages run and signals act.
  virtual void tick() {}

  /// The whole environment, ending in null. Valid until the host is next used.
  virtual char* const* whole_environment() = 0;

  /// If false, a call that needs `run` must decline.
  virtual bool may_run_commands() { return false; }

  /// Within `commit`: runs a program by the shell's shortcuts, and gives its wait status. What was
  /// peeked is no longer valid.
  virtual int run(const Command& command) { return command.report_failure(ENOSYS) << 8; }

  /// Lets that much time pass, as a process would, and gives the status. Empty if it must decline.
  virtual std::optional<int> sleep(std::int64_t /*microseconds*/) { return std::nullopt; }

  /// Whether the program that is being imitated has a quirk of identity/quirks.hpp.
  bool has(const Quirk& quirk) const { return model.release.has(quirk); }

  Model model;

  /// The word of the last option that was read, for the profiler to name.
  std::string_view last_option;

 protected:
  ~Host() = default;
};

/// An exit status, or the reason why the real program must run instead.
struct Outcome {
  int status = 0;
  const char* declined = nullptr;  // A short constant phrase, such as "unknown option".
};

/// Only for a utility that has had no effect yet.
constexpr Outcome decline(const char* reason) { return {0, reason}; }

inline constexpr Outcome unknown_option = decline("unknown option");
inline constexpr Outcome unsupported_operands = decline("unsupported number of operands");
inline constexpr Outcome doubtful_operand = decline("missing or unusual file");
inline constexpr Outcome would_fail = decline("it would fail");
inline constexpr Outcome might_prompt = decline("it might prompt");

enum class Effect : std::uint8_t {
  only_prints,  // So SPRY_VERIFY may run it beside the real one.
  changes_files,
  makes_random_name,  // Nobody can be waiting for that file, so it is no sign of a subshell.
};

struct Utility {
  std::string_view name;
  Outcome (*run)(Host&, Arguments);  // Called by way of `imitate`.
  Package package;
  Effect effect;
  std::uint8_t write_failure_status;
};

}  // namespace spry::utilities
