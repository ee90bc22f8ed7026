#include "shell/exec/calls.hpp"

#include "base/stack_guard.hpp"
#include "shell/exec/call_frame.hpp"
#include "shell/exec/pulse.hpp"
#include "shell/exec/targets.hpp"
#include "shell/exec/traps.hpp"
#include "shell/exec/walker.hpp"
#include "shell/syntax/walk.hpp"

namespace spry::exec {

Flow Calls::define(const syntax::FunctionDefinition& node) {
  state::Command& command = command_named(state, node.name);
  state.commands.define(command, {node.body, Ref(expander.unit)});
  if (state.options.has(state::Option::hashall)) remember_programs(*node.body);
  state.status = 0;
  return Flow::next;
}

/// For `set -h`: finds the programs that a function's body names.
void Calls::remember_programs(const syntax::Node& body) {
  Buffer storage;
  for (const syntax::Simple* simple : syntax::simple_commands_in(body)) {
    if (simple->words.empty() ||
        expand::Expander::shape_of(simple->words[0]) != expand::Shape::constant)
      continue;
    const state::Command& command = command_named(state, simple->words[0].first->text());
    if (is_shell_code(state, command)) continue;
    state::locate(state, command.name, state::SearchPath::variable, storage);
  }
}

bool Calls::may_go_deeper() {
  pulse.tick();
  if (state.call_depth < deepest_call) [[likely]]
    return true;
  fail(state, io,
       {"functions, evals and dot scripts are nested more than ", Decimal(deepest_call), " deep"});
  return false;
}

Flow Calls::call(const state::Command& command, Arguments arguments, Mode mode) {
  if (stack_is_low()) [[unlikely]]
    return on_fresh_stack([&] { return call(command, arguments, mode); });
  if (!may_go_deeper()) return Flow::error;
  CallFrame frame(state, expander.unit, command, arguments);
  const Flow flow = walker.run(frame.body(), mode.not_last());
  if (is_ending(state, flow)) [[unlikely]]
    frame.keep_locals();
  return flow == Flow::return_from_call ? Flow::next : flow;
}

}  // namespace spry::exec
