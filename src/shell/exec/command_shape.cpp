#include "shell/exec/command_shape.hpp"

#include <algorithm>

#include "shell/exec/local_shortcut.hpp"
#include "shell/exec/targets.hpp"
#include "shell/exec/test_shortcuts.hpp"

namespace spry::exec {

using builtins::Builtin;

namespace {

bool assigns_number(const syntax::Simple& node) {
  if (node.assignments.size() != 1) return false;
  const syntax::Assignment& only = node.assignments[0];
  return only.subscript == nullptr && only.array == nullptr && !only.appends &&
         expand::Expander::shape_of(only.value) == expand::Shape::arithmetic;
}

bool is_prefix(const state::Command& command) {
  const auto* builtin = static_cast<const Builtin*>(command.builtin);
  return builtin != nullptr &&
         (builtin->has(Builtin::is_command) || builtin->has(Builtin::is_builtin));
}

bool has_constant_name(const syntax::Simple& node) {
  return !node.words.empty() &&
         expand::Expander::shape_of(node.words[0]) == expand::Shape::constant &&
         !has_slash(node.words[0].first->text());
}

}  // namespace

void classify(expand::Expander& expander, const syntax::Simple& node) {
  state::State& state = expander.state();
  CommandShape shape = CommandShape::general;
  if (has_constant_name(node)) {
    node.command = &command_named(state, node.words[0].first->text());
    expander.unit->pins.add(*node.command, expander.unit->arena);
    shape = CommandShape::named;
  }
  const Builtin* builtin = node.command != nullptr ? builtin_of(state, *node.command) : nullptr;
  const auto is = [&](Builtin::Trait trait) { return builtin != nullptr && builtin->has(trait); };
  const bool may_declare = node.command == nullptr || is(Builtin::declares) ||
                           is(Builtin::is_command) || is(Builtin::is_builtin);
  if (node.words.empty() && node.redirections == nullptr) {
    shape = assigns_number(node) ? CommandShape::number : CommandShape::assignments;
  } else if (is(Builtin::is_test) && prepare_test(node, expander.unit->arena)) {
    shape = CommandShape::test;
  } else if (builtin != nullptr && builtin->name == "local" && LocalShortcut::suits(node)) {
    shape = CommandShape::locals;
  } else if (may_declare && std::ranges::any_of(node.words, &syntax::Word::is_assignment)) {
    shape = CommandShape::declaration;
  } else if (shape == CommandShape::named && node.assignments.empty() &&
             node.redirections == nullptr && !is_prefix(*node.command)) {
    shape = CommandShape::bare;
  }
  node.shape = static_cast<std::uint8_t>(shape);
}

}  // namespace spry::exec
