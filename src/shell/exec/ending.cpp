#include "shell/exec/ending.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include "shell/exec/traps.hpp"
#include "shell/profile/hooks.hpp"

namespace spry::exec {

namespace signals = state::signals;

void report_out_of_memory(io::Table& io) {
  constexpr std::string_view message = "spry: out of memory\n";
  try {
    io.write(STDERR_FILENO, message);
  } catch (const std::bad_alloc&) {
    [[maybe_unused]] const ssize_t written = ::write(STDERR_FILENO, message.data(), message.size());
  }
}

void end_process(state::State& state, io::Table& io, int wait_status) {
  io.give_back_read_ahead();
  state.jobs.release_terminal();
  profile::process_ends();
  if (WIFSIGNALED(wait_status)) signals::die_by(WTERMSIG(wait_status));
  _exit(WEXITSTATUS(wait_status));
}

void run_last_traps(state::State& state, io::Table& io, TrapRunner& traps) {
  if (!state.traps.any_active()) return;
  try {
    const int status = state.status;
    if (traps.run_pending() != Flow::exit) state.status = status;
    traps.run_exit_trap();
  } catch (const std::bad_alloc&) {
    report_out_of_memory(io);
    state.status = state::status_error;
  }
}

}  // namespace spry::exec
