#include "shell/exec/local_shortcut.hpp"

#include <algorithm>

namespace spry::exec {

bool LocalShortcut::suits(const syntax::Simple& node) {
  const auto is_plain = [](const syntax::Word& word) {
    if (const syntax::Assignment* assignment = word.assignment()) {
      return assignment->array == nullptr && !assignment->appends;
    }
    return expand::Expander::shape_of(word) == expand::Shape::constant && word.count == 1 &&
           is_name(word.first->text());
  };
  return node.words.size() > 1 && node.assignments.empty() && node.redirections == nullptr &&
         std::ranges::all_of(node.words.subspan(1), is_plain);
}

LocalShortcut::LocalShortcut(expand::Expander& expander, const syntax::Simple& node)
    : expander_(expander),
      locals_(expander.arena().allocate_array<Local>(node.words.size() - 1),
              node.words.size() - 1) {
  using state::Variable;
  state::State& state = expander.state();
  applies_ = state.in_function && node.command->function().body == nullptr &&
             !state.options.has(state::Shopt::localvar_inherit) && expander.takes_shortcuts();
  const syntax::Word* word = node.words.data();
  for (Local& local : locals_) {
    local.assignment = (++word)->assignment();
    Variable& variable = local.assignment != nullptr ? expander.variable(*local.assignment)
                                                     : expander.variable(*word->first);
    local.variable = &variable;
    if (variable.is_readonly() ||
        (variable.is_local() &&
         variable.has(Variable::integer | Variable::nameref | Variable::array))) {
      applies_ = false;
    }
  }
}

bool LocalShortcut::expand_values() {
  for (Local& local : locals_) {
    if (local.assignment == nullptr) continue;
    if (!expander_.text(local.assignment->value, local.value)) return false;
    local.value = expander_.arena().copy(local.value);
  }
  return true;
}

void LocalShortcut::declare() {
  state::State& state = expander_.state();
  for (const Local& local : locals_) {
    state.variables.declare_local(*local.variable, false);
    if (local.assignment != nullptr) state.variables.assign(*local.variable, local.value);
  }
  const Local& last = locals_.back();
  state.record_last_argument(last.variable->name);
  if (last.assignment == nullptr) return;
  state.extend_last_argument("=");
  state.extend_last_argument(last.value);
}

}  // namespace spry::exec
