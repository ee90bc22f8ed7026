#include "shell/builtins/variable_lists.hpp"

#include "base/quoting.hpp"
#include "shell/builtins/special_variables.hpp"
#include "shell/builtins/support.hpp"
#include "shell/state/declarations.hpp"
#include "shell/syntax/listing.hpp"

namespace spry::builtins {
namespace {

state::Variable& slot_of(Context& context, const state::Variable& variable) {
  return context.state.variables.named(variable.name);
}

}  // namespace

void print_declaration(Context& context, const state::Variable& variable) {
  // Making the value may fork, which must not find half a line in `out`.
  Buffer line;
  state::append_declaration(line, context.state.variables, slot_of(context, variable));
  print(context, {line.view(), "\n"});
}

void list_declarations(Context& context, state::Variable::Attributes attributes,
                       state::Variable::Attributes kind, bool as_command) {
  state::Variables& variables = context.state.variables;
  for (const state::Variable* variable : variables.sorted()) {
    if ((kind != 0 && !variable->has(kind)) || (attributes != 0 && !variable->has(attributes))) {
      continue;
    }
    if (as_command && context.state.rules->lists_variables_as_posix) {
      print(context, {context.name, variable->has(state::Variable::indexed)       ? " -a "
                                    : variable->has(state::Variable::associative) ? " -A "
                                                                                  : " "});
    } else {
      const std::string letters = state::attribute_letters(*variable);
      print(context, {"declare -", letters.empty() ? "-" : letters, " "});
    }
    if (is_volatile(*variable) || is_unread(*variable)) {
      print(context, {variable->name, variable->is_array() ? "=()" : ""});
    } else {
      state::append_binding(context.out, variables, slot_of(context, *variable));
    }
    context.out.push_back('\n');
  }
}

void print_function(Context& context, const state::Command& command, bool name_only) {
  using state::Command;
  if (!name_only) {
    print(context, {syntax::function_listing(command.name, *command.function().body), "\n"});
    if (!command.has(Command::readonly | Command::traced | Command::exported)) return;
  }
  print(context, {"declare -f", command.has(Command::readonly) ? "r" : "",
                  command.has(Command::traced) ? "t" : "",
                  command.has(Command::exported) ? "x" : "", " ", command.name, "\n"});
}

void list_functions(Context& context, state::Command::Attributes attributes, bool names_only,
                    bool as_command) {
  for (const state::Command* command : context.state.commands.functions()) {
    if (attributes != 0 && !command->has(attributes)) continue;
    if (as_command && context.state.rules->lists_variables_as_posix) {
      print(context, {context.name, " -f ", command->name, "\n"});
    } else {
      print_function(context, *command, names_only);
    }
  }
}

void list_definitions(Context& context) {
  state::Variables& variables = context.state.variables;
  const bool is_posix = context.state.rules->lists_variables_as_posix;
  for (const state::Variable* listed : variables.sorted()) {
    state::Variable& variable = slot_of(context, *listed);
    if (!variable.is_set() || is_volatile(variable)) continue;
    if (is_unread(variable)) {
      print(context, {variable.name, "=()"});
    } else if (variable.is_array()) {
      variables.resolve(variable);
      if (variable.indexed_array() == nullptr && variable.associative_array() == nullptr) continue;
      state::append_binding(context.out, variables, variable);
    } else {
      const bool utf8 = variables.is_utf8();
      const state::Reference* reference = variable.reference();
      const std::string_view text =
          reference != nullptr ? reference->text() : variables.value_of(variable)->text();
      print(context, {variable.name, "="});
      const std::size_t start = context.out.size();
      append_quoted_as(Quoting::listing, context.out, text, utf8);
      if (is_posix && context.out.view_from(start).starts_with("$'")) {
        context.out.truncate(start);
        append_quoted_as(Quoting::single_quotes, context.out, text, utf8);
      }
    }
    context.out.push_back('\n');
  }
  if (is_posix) return;
  for (const state::Command* command : context.state.commands.functions()) {
    print(context, {syntax::function_listing(command->name, *command->function().body), "\n"});
  }
}

}  // namespace spry::builtins
