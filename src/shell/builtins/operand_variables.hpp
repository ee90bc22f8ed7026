#pragma once

#include "shell/builtins/builtin.hpp"
#include "shell/expand/expander.hpp"

namespace spry::builtins {

/// The variable that `names[index]` names; null if that is no name. `names` are the last arguments.
/// One that is written out in the command is sought only once.
[[gnu::always_inline]] inline state::Variable* operand_variable(Context& context, Arguments names,
                                                                std::size_t index) {
  const std::string_view name = names[index];
  const std::size_t from_end = names.size() - index;
  if (from_end <= context.words.size()) {
    const syntax::Word& word = context.words[context.words.size() - from_end];
    if (word.count == 1 && word.first->kind == syntax::PartKind::literal &&
        word.first->bytes == name.data() && word.first->size == name.size() &&
        (word.first->variable != nullptr || (is_name(name) && context.expander.takes_shortcuts())))
      return &context.expander.variable(*word.first);
  }
  return is_name(name) ? &context.state.variables.named(name) : nullptr;
}

}  // namespace spry::builtins
