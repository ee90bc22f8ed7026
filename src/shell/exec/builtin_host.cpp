#include "shell/exec/builtin_host.hpp"

#include "base/restore.hpp"
#include "shell/exec/programs.hpp"
#include "shell/exec/scripts.hpp"
#include "shell/exec/subshells.hpp"
#include "shell/exec/traps.hpp"

namespace spry::exec {

/// Under `set -e`, text that cannot be read or parsed ends bash before the trap on ERR can run.
void BuiltinHost::skip_error_trap(Mode mode) {
  if (state.command_traps.any_armed() && state.options.has(state::Option::errexit) &&
      !mode.may_fail())
    traps.spare_next_failure();
}

builtins::Result BuiltinHost::evaluate(std::string_view text) {
  const Restore tested(state.is_in_tested_text, running.mode.is_tested());
  const state::CommandKeeper command(state.recent);
  const Mode mode = running.mode;
  const Flow flow = scripts.run_text(text, mode);
  if (flow == Flow::error) skip_error_trap(mode);
  return result_of(flow);
}

std::optional<builtins::Result> BuiltinHost::source(const char* path, Arguments arguments) {
  const Restore tested(state.is_in_tested_text, running.mode.is_tested());
  const Mode mode = running.mode;
  const std::optional<Flow> flow = scripts.source(path, arguments, mode);
  if (flow.value_or(Flow::error) == Flow::error) skip_error_trap(mode);
  return flow ? std::optional(result_of(*flow)) : std::nullopt;
}

builtins::Result BuiltinHost::replace_shell(const builtins::Replacement& replacement) {
  return result_of(programs.replace_shell({.arguments = replacement.command,
                                           .own_name = replacement.own_name,
                                           .has_no_environment = replacement.has_no_environment}));
}

builtins::Result BuiltinHost::run_traps() { return result_of(traps.run_pending()); }

void BuiltinHost::detach(const char* reason) { subshells.detach_innermost(reason); }

void BuiltinHost::detach_all(const char* reason) { subshells.detach_all(reason); }

}  // namespace spry::exec
