#include "shell/state/functions.hpp"

#include "shell/syntax/fragments.hpp"
#include "shell/syntax/listing.hpp"

namespace spry::state {
namespace {

constexpr std::string_view carrier_prefix = "BASH_FUNC_";
constexpr std::string_view carrier_suffix = "%%";

void update_carrier(State& state, const Command& command) {
  Variables& variables = state.variables;
  Variable& carrier = variables.named(concatenate({carrier_prefix, command.name, carrier_suffix}));
  if (!command.has(Command::exported)) {
    variables.unset(carrier);
    return;
  }
  const std::string text = syntax::exported_function_text(*command.function().body);
  variables.assign(carrier, std::string_view(text));
  variables.mark_exported(carrier);
}

}  // namespace

bool define_function(State& state, Command& command, Function function) {
  if (command.has(Command::readonly)) return false;
  const bool was_exported = command.has(Command::exported);
  const bool exports = function.body != nullptr && state.rules->exports_functions &&
                       state.options.has(Option::allexport);
  state.commands.define(command, std::move(function));
  if (exports) state.commands.change_attributes(command, Command::exported, 0);
  if (exports || was_exported) update_carrier(state, command);
  return true;
}

void change_function_attributes(State& state, Command& command, Command::Attributes added,
                                Command::Attributes removed) {
  state.commands.change_attributes(command, added, removed);
  if (((added | removed) & Command::exported) != 0) update_carrier(state, command);
}

std::vector<std::string_view> import_functions(State& state) {
  std::vector<std::string_view> refused;
  for (const Variable* carrier : state.variables.listed_for_export()) {
    std::string_view name = carrier->name;
    if (!name.ends_with(carrier_suffix) || !name.starts_with(carrier_prefix)) continue;
    const std::string_view text = carrier->value().text();
    if (!text.starts_with("() {")) continue;
    name.remove_prefix(carrier_prefix.size());
    name.remove_suffix(carrier_suffix.size());
    const auto unit = make_ref<syntax::Unit>();
    unit->origin = "environment";
    const bool is_allowed =
        state.options.has(Option::posix) ? is_name(name) : name.find('/') == std::string_view::npos;
    const syntax::FunctionDefinition* definition =
        is_allowed ? syntax::parse_imported_function(name, text, unit->arena) : nullptr;
    if (definition == nullptr) {
      refused.push_back(name);
      continue;
    }
    Command& command = state.commands.named(name);
    state.commands.define(command, {definition->body, unit, 0});
    state.commands.change_attributes(command, Command::exported, 0);
  }
  return refused;
}

}  // namespace spry::state
