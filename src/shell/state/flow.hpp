#pragma once

#include <cstdint>

namespace spry::state {

/// Where control goes after a command. The exit status travels apart, in Settings::status.
enum class Flow : std::uint8_t {
  next,
  break_loop,     // State::loops_to_leave says how many.
  continue_loop,  // Likewise.
  return_from_call,
  exit,       // Ends this shell or subshell.
  error,      // Has been reported. Ends the shell, unless `command` or a prompt catches it.
  abandon,    // Has been reported. As in bash, the shell goes on to read its next command.
  interrupt,  // SIGINT or a stopped job in an interactive shell: back to the prompt.
};

/// Exit statuses with a fixed meaning.
constexpr int status_error = 2;
constexpr int status_cannot_run = 126;
constexpr int status_not_found = 127;
constexpr int status_signal_base = 128;

/// What waitpid would give for a process that exits with `status`.
constexpr int wait_status_for(int status) { return (status & 0xFF) << 8; }

}  // namespace spry::state
