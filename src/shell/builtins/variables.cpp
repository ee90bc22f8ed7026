// export, readonly, local and unset.

#include "shell/builtins/all.hpp"
#include "shell/builtins/support.hpp"

namespace spry::builtins {
namespace {

using state::Variable;
using state::Variables;

/// An operand of the form `name` or `name=value`.
struct Declaration {
  Variable* variable = nullptr;  // Null, after a report, if the name is wrong.
  std::optional<std::string_view> value;
};

inline Declaration parse_declaration(Context& context, std::string_view word) {
  const std::size_t length = name_length(word);
  if (length == 0 || (length < word.size() && word[length] != '=')) {
    refuse_name(context, word.substr(0, word.find('=')));
    return {};
  }
  Variable* variable = &context.state.variables.named(word.substr(0, length));
  if (length == word.size()) return {variable, std::nullopt};
  return {variable, word.substr(length + 1)};
}

void list_marked(Context& context, bool (Variable::*is_marked)() const) {
  for (const Variable* variable : context.state.variables.sorted()) {
    if (!(variable->*is_marked)()) continue;
    print(context, {context.name, " ", variable->name});
    if (variable->value().is_set()) print(context, {"=", shell_quoted(variable->value().text())});
    context.out.push_back('\n');
  }
}

Result mark_variables(Context& context, Arguments arguments, void (Variables::*mark)(Variable&),
                      bool (Variable::*is_marked)() const) {
  OptionReader options(context, arguments, "p");
  const bool lists = options.last() != 0 || options.operands().empty();
  if (options.failed()) return special_error();
  if (lists) {
    list_marked(context, is_marked);
    return 0;
  }
  Result result = 0;
  for (const std::string_view word : options.operands()) {
    const auto [variable, value] = parse_declaration(context, word);
    if (variable == nullptr || (value && !assign(context, *variable, *value))) {
      result = special_error();
    } else {
      (context.state.variables.*mark)(*variable);
    }
  }
  return result;
}

}  // namespace

Result run_export(Context& context, Arguments arguments) {
  return mark_variables(context, arguments, &Variables::mark_exported, &Variable::is_exported);
}

Result run_readonly(Context& context, Arguments arguments) {
  return mark_variables(context, arguments, &Variables::mark_readonly, &Variable::is_readonly);
}

Result run_local(Context& context, Arguments arguments) {
  state::State& state = context.state;
  if (!state.in_function) return fail_special(context, {"not in a function"});
  for (const std::string_view word : operands_of(arguments)) {
    if (same_text(word, "-")) {
      if (!state.options_to_restore) state.options_to_restore = state.options;
      continue;
    }
    const auto [variable, value] = parse_declaration(context, word);
    if (variable == nullptr) return special_error();
    state.variables.make_local(*variable);
    if (value && !assign(context, *variable, *value)) return special_error();
  }
  return 0;
}

Result run_unset(Context& context, Arguments arguments) {
  OptionReader options(context, arguments, "fv");
  const bool removes_functions = options.last() == 'f';
  if (options.failed()) return special_error();
  state::Commands& commands = context.state.commands;
  Result result = 0;
  for (const std::string_view name : options.operands()) {
    if (removes_functions) {
      if (state::Command* command = commands.find(name)) commands.define(*command, {});
      continue;
    }
    Variable* variable = variable_named(context, name);
    if (variable == nullptr || !unset(context, *variable)) result = special_error();
  }
  return result;
}

}  // namespace spry::builtins
