#include "shell/exec/arguments.hpp"

#include <optional>

#include "shell/exec/targets.hpp"

namespace spry::exec {

using builtins::Builtin;

namespace {

bool expand_declaration(state::State& state, const syntax::Simple& node,
                        expand::Expander::FieldList& fields) {
  std::size_t name = 0;
  std::optional<bool> declares;
  for (const syntax::Word& word : node.words) {
    if (!(declares.value_or(false) && word.is_assignment ? fields.add_whole(word)
                                                         : fields.add(word))) {
      return false;
    }
    for (const Arguments so_far = fields.so_far(); !declares && name < so_far.size(); ++name) {
      if (name > 0 && (so_far[name] == "-p" || so_far[name] == "--")) continue;
      const Builtin* builtin =
          has_slash(so_far[name]) ? nullptr : builtin_of(state, command_named(state, so_far[name]));
      if (builtin != nullptr &&
          (builtin->has(Builtin::is_command) || builtin->has(Builtin::is_builtin)))
        continue;
      declares = builtin != nullptr && builtin->has(Builtin::declares);
    }
  }
  return true;
}

}  // namespace

bool expand_arguments(expand::Expander& expander, const syntax::Simple& node, bool may_declare,
                      Arguments& arguments) {
  expand::Expander::FieldList fields(expander);
  if (may_declare) {
    if (!expand_declaration(expander.state(), node, fields)) return false;
  } else {
    for (const syntax::Word& word : node.words) {
      if (!fields.add(word)) return false;
    }
  }
  arguments = fields.finish();
  return true;
}

}  // namespace spry::exec
