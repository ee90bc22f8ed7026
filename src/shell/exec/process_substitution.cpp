// <(commands) and >(commands): a stage of a pipeline whose other end is an entry of the table.

#include <cerrno>

#include "base/restore.hpp"
#include "shell/exec/stages.hpp"
#include "shell/exec/subshell_bodies.hpp"
#include "shell/exec/substitutions.hpp"
#include "sys/error.hpp"

namespace spry::exec {

/// Nobody waits for it unless the script says so.
void Substitutions::start_aside(const syntax::Node* commands, SubshellSpec spec) {
  spec.is_hurried = spec.needs_own_parent = true;
  if (commands != nullptr) spec.fork_reason = reason_to_fork(expander, *commands, spec, true);
  state::Process process = bodies.run(spec, [&] {
    const Mode mode = enter_body(commands, running.mode);
    state.status = commands != nullptr ? state.status : 0;
    if (commands != nullptr) bodies.run_body(*commands, spec, mode.last());
  });
  state.has_started_jobs |= process.pid != 0;
  state.background_pid = state.jobs.add_aside(process);
}

bool Substitutions::substitute_process(const syntax::Node* commands, bool is_output,
                                       std::string_view& path) {
  path = "";
  if (!may_substitute_) return true;
  const Restore outer(running, running);
  io::StreamRef ours;
  if (is_output) {
    // Its input is yet to be written, so it cannot run to its end first.
    io::StreamRef theirs;
    subshells.detach_innermost("a subshell starts a process substitution");
    if (const int error = io.open_pipe(theirs, ours)) {
      return expander.fail({"cannot make pipe for process substitution: ", sys::error_text(error)});
    }
    start_aside(commands, {.input_end = &theirs, .needs_process = true, .is_background = true});
  } else {
    io::Channel channel(io, io::Channel::Use::stage);
    start_aside(commands, {.output = &channel});
    ours = channel.open_reader();
  }
  const int descriptor = io.lend(std::move(ours));
  if (descriptor < 0) {
    return expander.fail({"cannot make pipe for process substitution: ", sys::error_text(EMFILE)});
  }
  path = arena.copy(concatenate({"/dev/fd/", Decimal(descriptor)}));
  return true;
}

}  // namespace spry::exec
