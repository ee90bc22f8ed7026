#include "shell/exec/arguments.hpp"

#include <optional>

#include "shell/builtins/declare.hpp"
#include "shell/exec/builtin_host.hpp"
#include "shell/exec/targets.hpp"
#include "shell/exec/tracing.hpp"
#include "shell/expand/braces.hpp"

namespace spry::exec {

using builtins::Builtin;

namespace {

/// The words that braces make are no assignments any more.
bool has_braces_to_expand(expand::Expander& expander, const syntax::Word& word) {
  if (!word.may_brace_expand || !expander.state().options.has(state::Option::braceexpand)) {
    return false;
  }
  return expand::BraceExpansion(word, expander.arena()).changes_word();
}

/// `command` is the built-in's name and the fields after it.
bool add_declared(BuiltinHost& host, Tracer& tracer, const syntax::Word& word, Arguments command,
                  expand::Expander::FieldList& fields) {
  const syntax::Assignment* assignment = word.assignment();
  if (assignment != nullptr && assignment->array == nullptr) return fields.add_whole(word);
  builtins::Context context = host.context(command[0]);
  if (assignment == nullptr) {
    return has_braces_to_expand(context.expander, word) ? fields.add(word) : fields.add_whole(word);
  }
  const auto show = [&](expand::List list) {
    if (tracer.wants_detail()) tracer.show_list(*assignment, list);
  };
  if (!builtins::assign_declared_list(context, command, *assignment, show)) return false;
  syntax::Part name;
  name.quoted = true;
  name.bytes = assignment->name.data();
  name.size = static_cast<std::uint32_t>(assignment->name.size());
  syntax::Word bare;
  bare.first = &name;
  bare.count = 1;
  return fields.add(bare);
}

bool expand_declaration(state::State& state, BuiltinHost& host, Tracer& tracer,
                        const syntax::Simple& node, expand::Expander::FieldList& fields) {
  std::size_t name = 0;
  std::optional<bool> declares;
  std::span<const syntax::Word> words = node.words;
  if (const Builtin* known = node.command != nullptr ? builtin_of(state, *node.command) : nullptr;
      known != nullptr && known->has(Builtin::declares)) {
    if (!fields.add(words[name++])) return false;
    words = words.subspan(1);
    declares = true;
  }
  for (const syntax::Word& word : words) {
    if (!(declares.value_or(false) && word.is_assignment
              ? add_declared(host, tracer, word, fields.so_far().subspan(name - 1), fields)
              : fields.add(word))) {
      return false;
    }
    if (declares) continue;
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

bool expand_arguments(expand::Expander& expander, BuiltinHost& host, Tracer& tracer,
                      const syntax::Simple& node, bool may_declare, Arguments& arguments) {
  if (!may_declare) return expander.fields(node.words, arguments);
  expand::Expander::FieldList fields(expander);
  if (!expand_declaration(expander.state(), host, tracer, node, fields)) return false;
  arguments = fields.finish();
  return true;
}

}  // namespace spry::exec
