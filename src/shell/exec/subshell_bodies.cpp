#include "shell/exec/subshell_bodies.hpp"

#include "base/stack_guard.hpp"
#include "shell/exec/ending.hpp"
#include "shell/exec/exits.hpp"
#include "shell/exec/traps.hpp"
#include "shell/exec/walker.hpp"
#include "shell/profile/hooks.hpp"

namespace spry::exec {

/// Returns a wait status.
int SubshellBodies::run_level(Level& level, FunctionRef<void()> work) {
  try {
    if (!subshells.start(level)) return 0;
    work();
    if (level.spec().is_background && level.successor == 0) subshells.before_shell_code();
    if (state.traps.any_active()) [[unlikely]]
      traps.run_exit_trap();
    return state::wait_status_for(state.status);
  } catch (const Unwind& unwind) {
    if (unwind.level != &level) throw;
    return unwind.wait_status;
  } catch (const std::bad_alloc&) {
    report_out_of_memory(io);
    return state::wait_status_for(state::status_error);
  }
}

state::Process SubshellBodies::run(const SubshellSpec& spec, FunctionRef<void()> work) {
  if (stack_is_low()) [[unlikely]]
    return on_fresh_stack([&] { return run(spec, work); });
  Level level(subshells, spec);
  const std::int64_t mark = profile::recorder != nullptr ? profile::recorder->utility_mark() : 0;
  const int wait_status = run_level(level, work);
  if (level.owns_process()) end_process(state, io, wait_status);
  if (profile::recorder != nullptr && level.successor == 0 && !spec.is_utility)
    profile::recorder->count_avoided(mark);
  return {level.successor, wait_status};
}

void SubshellBodies::run_body(const syntax::Node& body, const SubshellSpec& spec, Mode mode) {
  const bool is_whole_job = spec.is_background && spec.input == nullptr && spec.output == nullptr;
  if (is_whole_job && body.kind == syntax::NodeKind::redirected) {
    // Or `$({ daemon; } >log &)` would wait for the daemon.
    walker.run_redirected(body.as<syntax::Redirected>(), mode, Walker::Undo::never);
  } else {
    exits.after_subshell(walker.run(body, mode));
  }
}

state::Process SubshellBodies::run(const syntax::Node& body, const SubshellSpec& spec, Mode mode) {
  return run(spec, [&] { run_body(body, spec, mode.last()); });
}

}  // namespace spry::exec
