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

}  // namespace

bool is_last_of(const state::FinalBody& body, const syntax::Simple& command) {
  const int own_braces = body.is_of_function ? 1 : 0;
  if (command.redirections != nullptr || body.commands->braces != own_braces) return false;
  const syntax::Node* last = last_operand(*body.commands, !body.is_of_function);
  if (last == nullptr || (last != body.commands && last->braces != 0)) return false;
  return (last->kind == NodeKind::substituting ? last->as<syntax::Wrapper>().body : last) ==
         &command;
}

state::FinalBody final_body_of_call(const state::State& state, const syntax::Node& body) {
  const bool has_trap = state.traps.any_active() || state.recent.is_in_trap ||
                        state.command_traps.is_armed(state::CommandTraps::on_error);
  return {has_trap ? nullptr : &group_of(body), state.call_depth + 1, true};
}

}  // namespace spry::exec
