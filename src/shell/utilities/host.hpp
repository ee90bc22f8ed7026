#pragma once

#include <sys/types.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "shell/utilities/identity/model.hpp"

namespace spry::utilities {

/// What a descriptor of the utility leads to.
struct Endpoint {
  enum class Kind { closed, memory, kernel };

  Kind kind = Kind::closed;  // `memory` stands for a pipe.
  int descriptor = -1;       // For `kernel`: may be given to fstat and isatty, and nothing else.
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
/// `write` and `peek_input` may unwind the utility with an exception, when it is killed by SIGPIPE
/// or carries on in a forked child. So destructors free memory and descriptors, and do no more.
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

  /// Whether the program that is being imitated has a quirk of identity/quirks.hpp.
  bool has(const Quirk& quirk) const { return model.release.has(quirk); }

  Model model;

  /// The word of the last option that was read, for the profiler to name.
  std::string_view last_option;

 protected:
  ~Host() = default;
};

/// argv, with the name as typed first. Each is followed by a NUL.
using Arguments = std::span<const std::string_view>;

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

struct Utility {
  std::string_view name;
  Outcome (*run)(Host&, Arguments);  // Called by way of `imitate`.
  Package package;
  bool only_prints;  // It changes no file, so SPRY_VERIFY may run it beside the real one.
  std::uint8_t write_failure_status;
};

}  // namespace spry::utilities
