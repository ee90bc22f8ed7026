#include "shell/exec/final_program.hpp"

namespace spry::exec {
namespace {

using syntax::NodeKind;

/// A function's commands, without the redirections of its definition.
const syntax::Node& group_of(const syntax::Node& body) {
  const bool is_redirected = body.kind == NodeKind::redirected && body.braces == 0;
  return is_redirected ? *body.as<syntax::Redirected>().body : body;
}

/// bash looks only at the last operand of the outermost `;`, `&&` or `||`. It reads a substitution
/// line by line, so there that is sought in the last line.
const syntax::Node* last_operand(const syntax::Node& list, bool goes_by_lines) {
  if (list.kind == NodeKind::and_or) return list.as<syntax::AndOr>().links.back().command;
  if (list.kind != NodeKind::sequence) return &list;
  const syntax::Nodes commands = list.as<syntax::Sequence>().commands;
  const syntax::Node* last = commands.back();
  const syntax::Node& previous = *commands[commands.size() - 2];
  if (goes_by_lines && previous.ends_line && last->braces == 0) return last_operand(*last, false);
  return previous.kind == NodeKind::background && previous.braces == 0 ? nullptr : last;
}

bool ends_final_body(const state::State& state, const syntax::Simple& command) {
  const auto& [commands, call_depth, is_of_function] = state.final_body;
  if (commands == nullptr || call_depth != state.call_depth || command.redirections != nullptr)
    return false;
  const int own_braces = is_of_function ? 1 : 0;
  return commands->braces == own_braces && last_operand(*commands, !is_of_function) == &command &&
         (commands == &command || command.braces == 0);
}

}  // namespace

void follow_final_call(state::State& state, const syntax::Simple& call, const syntax::Node& body) {
  if (!ends_final_body(state, call)) return;
  const bool has_trap = state.traps.any_active() || state.recent.is_in_trap ||
                        state.command_traps.is_armed(state::CommandTraps::on_error);
  state.final_body = {has_trap ? nullptr : &group_of(body), state.call_depth + 1, true};
}

bool is_final_program(const state::State& state, const syntax::Simple& command) {
  return state.final_body.is_of_function && ends_final_body(state, command);
}

}  // namespace spry::exec
