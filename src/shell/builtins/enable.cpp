// bash's built-ins that are about built-ins: builtin and enable; and bind, which we lack.

#include "shell/builtins/all.hpp"
#include "shell/builtins/support.hpp"

namespace spry::builtins {

namespace {

int refuse_builtin(Context& context, std::string_view name) {
  context.complain({name, ": not a shell builtin"});
  return 1;
}

void list_builtins(Context& context, bool enabled, bool disabled, bool only_special) {
  for (const Builtin& builtin : all()) {
    const bool is_special = builtin.is_listed_as_special && !builtin.has(Builtin::is_local);
    if (builtin.in(context.state) == nullptr || (only_special && !is_special)) continue;
    const bool is_on = builtin.is_enabled(context.state);
    if (is_on ? enabled : disabled)
      print(context, {is_on ? "enable " : "enable -n ", builtin.name, "\n"});
  }
}

}  // namespace

/// The evaluator has already run `builtin name` if there is such a built-in.
Result run_builtin(Context& context, Arguments arguments) {
  OptionReader options(context, arguments, "");
  options.last();
  if (options.failed()) return state::status_error;
  return options.operands().empty() ? 0 : refuse_builtin(context, options.operands()[0]);
}

Result run_enable(Context& context, Arguments arguments) {
  OptionReader options(context, arguments, "adf:nps");
  std::string given;
  while (const char letter = options.next()) given += letter;
  if (options.failed()) return state::status_error;
  const auto has = [&](char letter) { return given.find(letter) != std::string::npos; };
  if (has('f') || has('d')) {
    context.complain({"loadable built-ins are not supported"});
    return 1;
  }
  if (options.operands().empty() || has('p')) {
    list_builtins(context, has('a') || !has('n'), has('a') || has('n'), has('s'));
    return 0;
  }
  int status = 0;
  std::uint64_t& disabled = context.state.disabled_builtins;
  for (const std::string_view name : options.operands()) {
    const Builtin* builtin = find(name);
    if (builtin == nullptr || builtin->in(context.state) == nullptr) {
      status = refuse_builtin(context, name);
    } else {
      disabled = has('n') ? disabled | builtin->bit() : disabled & ~builtin->bit();
    }
  }
  return status;
}

Result run_bind(Context& context, Arguments /*arguments*/) {
  context.complain({"readline is not supported"});
  // In a script bash only warns, since no key would be read.
  return context.state.options.has(state::Option::interactive) ? 1 : 0;
}

}  // namespace spry::builtins
