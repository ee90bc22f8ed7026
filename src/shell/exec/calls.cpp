#include "shell/exec/calls.hpp"

#include "base/stack_guard.hpp"
#include "shell/exec/call_frame.hpp"
#include "shell/exec/pulse.hpp"
#include "shell/exec/targets.hpp"
#include "shell/exec/traps.hpp"
#include "shell/exec/walker.hpp"
#include "shell/state/functions.hpp"
#include "shell/syntax/walk.hpp"

namespace spry::exec {

Flow Calls::define(const syntax::FunctionDefinition& node) {
  if (!node.has_valid_name) [[unlikely]] {
    state.line = node.line;
    io::report(state, io, {"`", node.name, "': not a valid identifier"});
    state.status = 1;
    return Flow::next;
  }
  if (state.rules->names_fileless_functions && state.frame == nullptr && !state.origin.empty())
    expander.unit->origin =
        state.options.has(state::Option::command_string) ? "environment" : "main";
  state::Command& command = command_named(state, node.name);
  if (!define_function(state, command, {node.body, Ref(expander.unit), node.line, node.body_line}))
      [[unlikely]] {
    state.line = node.line;
    io::report(state, io, {node.name, ": readonly function"});
    state.status = 1;
    return Flow::next;
  }
  if (state.options.has(state::Option::hashall) && state.rules->hashall_looks_ahead)
    remember_programs(*node.body);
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

bool Calls::is_within_funcnest(std::string_view name) {
  const auto text = state.variables.get("FUNCNEST");
  const std::int64_t limit = text ? parse_decimal(*text).value_or(0) : 0;
  if (limit <= 0) return true;
  std::int64_t depth = 0;
  for (const state::Frame* frame = state.frame; frame != nullptr; frame = frame->caller) {
    depth += frame->kind == state::Frame::Kind::function ? 1 : 0;
  }
  if (depth < limit) return true;
  io::report(state, io, {name, ": maximum function nesting level exceeded (", Decimal(limit), ")"});
  state.status = 1;
  return false;
}

[[gnu::noinline]] Flow Calls::run_under_traps(const state::Function& function, bool is_traced,
                                              Mode mode) {
  using state::CommandTraps;
  const CommandTraps before = state.command_traps;
  CommandTraps::Events hidden = before.uninherited(state.options);
  if (is_traced) hidden &= CommandTraps::bit(CommandTraps::on_error);
  state.command_traps.hide(hidden);
  Flow flow = Flow::next;
  state.line = function.body_line;
  if (traps.lets_command_run(flow)) flow = walker.run(*function.body, mode);
  if (flow != Flow::return_from_call) state.line = function.body_line;
  flow = traps.end_call(flow);
  state.command_traps.reveal(hidden, before);
  return flow;
}

Flow Calls::call(const state::Command& command, Arguments arguments, Mode mode) {
  if (stack_is_low()) [[unlikely]]
    return on_fresh_stack([&] { return call(command, arguments, mode); });
  if (!may_go_deeper()) return Flow::error;
  if (state.rules->has_call_hooks && state.in_function && !is_within_funcnest(arguments[0]))
    return Flow::abandon;
  const io::RedirectionScope left_by_return(io);
  CallFrame frame(state, expander.unit, command, arguments);
  const Flow flow =
      state.command_traps.any_armed()
          ? run_under_traps(frame.function(), command.has(state::Command::traced), mode.not_last())
          : traps.end_call(walker.run(*frame.function().body, mode.not_last()));
  if (keeps_locals(state, flow)) [[unlikely]]
    frame.keep_locals();
  return flow;
}

}  // namespace spry::exec
