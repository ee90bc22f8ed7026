#pragma once

#include <cstdint>
#include <cstdlib>
#include <string_view>

namespace spry::io {

/// What the table needs from whoever runs in-process subshells and makes processes. A function
/// that is not noexcept may fork or end a subshell, and then unwind the caller with an exception.
/// So only a class that holds a Scheduler can detach.
class Scheduler {
 public:
  static constexpr int forever = -1;

  /// For how many milliseconds the running code may block before it calls `give_way`.
  virtual int patience() noexcept = 0;

  /// Gives a process of its own to each subshell that must not hold up the shell.
  virtual void give_way() = 0;

  /// Call before a subshell does what another process could see, and answer with a signal.
  virtual void before_effect() = 0;

  /// Call before a utility waits. False if a signal that would kill the real program could not end
  /// it.
  virtual bool make_killable() = 0;

  /// Call before an error is reported on the stream that was born at `birth`.
  virtual void before_message(std::uint64_t birth) = 0;

  /// Ends the subshells that the signals so far would have killed.
  virtual void notice_signals() = 0;

  /// Gives the innermost subshell a process, if it has none.
  virtual void need_own_process() = 0;

  /// Ends the innermost subshell as `signal` would end its process.
  [[noreturn]] virtual void end_by_signal(int signal) = 0;

  /// Has a child write `bytes`. Gives its wait status, in which an exit status is an errno value.
  virtual int write_from_child(int descriptor, std::string_view bytes) = 0;

  /// The same for a pipe that is yet to be read, without waiting. Returns 0 or an errno value.
  virtual int feed_from_child(int descriptor, std::string_view bytes) noexcept = 0;

 protected:
  ~Scheduler() = default;
};

/// Marks code that a detach would break. Test builds abort if anything that could detach is called
/// while one lives, whether or not it would have detached this time.
class [[maybe_unused]] NoDetach {
#ifdef SPRY_TEST_HOOKS
 public:
  NoDetach() { ++open_scopes; }
  NoDetach(const NoDetach&) = delete;
  NoDetach& operator=(const NoDetach&) = delete;
  ~NoDetach() { --open_scopes; }

  static void check() {
    if (open_scopes != 0) std::abort();
  }

  static inline int open_scopes = 0;
#else
 public:
  static void check() {}
#endif
};

}  // namespace spry::io
