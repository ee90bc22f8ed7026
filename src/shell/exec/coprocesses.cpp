// bash's `coproc`.

#include <cerrno>

#include "shell/exec/pipelines.hpp"
#include "shell/exec/traps.hpp"
#include "shell/expand/coprocess.hpp"
#include "sys/error.hpp"

namespace spry::exec {

namespace {

/// Gives the shell's ends the numbers that bash does, which moves all four ends up in turn.
bool place_ends(io::Table& io, const io::StreamRef& reading, const io::StreamRef& writing,
                int (&descriptors)[2]) {
  {
    const io::LoanScope loans(io);
    descriptors[0] = io.lend(reading);
    io.lend(reading);
    io.lend(writing);
    descriptors[1] = io.lend(writing);
  }
  if (descriptors[1] < 0) return false;
  io.bind(descriptors[0], reading);
  io.bind(descriptors[1], writing);
  for (const int descriptor : descriptors) io.withhold(descriptor);
  return true;
}

}  // namespace

Flow Pipelines::run_coprocess(const syntax::Coprocess& node) {
  subshells.detach_innermost("a subshell starts a coprocess");
  const ArenaScope temporaries(arena);
  state.line = node.line;
  const auto refuse = [&](io::Pieces pieces) {
    io::report(state, io, pieces);
    state.status = 1;
    return Flow::next;
  };
  std::string_view name;
  if (!expander.text(node.name, name)) return traps.fail_expansion();
  if (!is_name(name)) return refuse({"`", name, "': not a valid identifier"});
  state::Coprocess started{std::string(name)};
  state.jobs.reap();
  expand::retire_coprocess(state, io);
  if (const state::Coprocess& last = state.jobs.coprocess; last.pid != 0) {
    io::report(
        state, io,
        {"warning: execute_coproc: coproc [", Decimal(last.pid), ":", last.name, "] still exists"});
  }
  io::StreamRef from_it[2];
  io::StreamRef to_it[2];
  int error = io.open_pipe(from_it[0], from_it[1]);
  if (error == 0) error = io.open_pipe(to_it[0], to_it[1]);
  if (error != 0) return refuse({"pipe error: ", sys::error_text(error)});
  const SubshellSpec spec{.input_end = &to_it[0],
                          .output_end = &from_it[1],
                          .placement = {state.controls_jobs ? 0 : -1}};
  if (const Flow flow = start_job(node, {&node.body, 1}, spec, {}); flow != Flow::next) return flow;
  if (!place_ends(io, from_it[0], to_it[1], started.descriptors))
    return refuse({"pipe error: ", sys::error_text(EMFILE)});
  started.pid = state.background_pid;
  state.jobs.coprocess = std::move(started);
  expand::publish_coprocess(expander);
  return Flow::next;
}

}  // namespace spry::exec
