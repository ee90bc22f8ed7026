// alias and unalias.

#include "base/quoting.hpp"
#include "shell/builtins/all.hpp"
#include "shell/builtins/help.hpp"
#include "shell/builtins/support.hpp"

namespace spry::builtins {
namespace {

void show(Context& context, std::string_view name, std::string_view text) {
  print(context, {name, "=", shell_quoted(text), "\n"});
}

int report_missing(Context& context, std::string_view name) {
  context.complain({name, ": not found"});
  return 1;
}

}  // namespace

Result run_alias(Context& context, Arguments arguments) {
  state::Aliases& aliases = context.state.aliases;
  const Arguments operands = operands_of(arguments);
  if (operands.empty()) {
    for (const auto& alias : aliases.all()) show(context, alias.name, alias.text);
  }
  int status = 0;
  for (const std::string_view word : operands) {
    if (const std::size_t equals = word.find('=', 1); equals != std::string_view::npos) {
      aliases.define(word.substr(0, equals), word.substr(equals + 1));
    } else if (const auto text = aliases.find(word)) {
      show(context, word, *text);
    } else {
      status = report_missing(context, word);
    }
  }
  return status;
}

Result run_unalias(Context& context, Arguments arguments) {
  OptionReader options(context, arguments, "a");
  const bool removes_all = options.last() != 0;
  if (options.failed()) return state::status_error;
  if (removes_all) {
    context.state.aliases.clear();
    return 0;
  }
  if (options.operands().empty() && context.state.rules->bash_messages)
    return show_usage_line(context);
  int status = 0;
  for (const std::string_view name : options.operands()) {
    if (!context.state.aliases.remove(name)) status = report_missing(context, name);
  }
  return status;
}

Result run_bash_alias(Context& context, Arguments arguments) {
  OptionReader options(context, arguments, "p");
  const bool prints = options.last() != 0;
  if (options.failed()) return state::status_error;
  state::Aliases& aliases = context.state.aliases;
  const char* lead = prints || !context.state.options.has(state::Option::posix) ? "alias " : "";
  const auto show_reusable = [&](std::string_view name, std::string_view text) {
    print(context, {lead, *lead != '\0' && name.starts_with('-') ? "-- " : "", name, "=",
                    quoted_as(Quoting::single_quotes, text, false), "\n"});
  };
  if (prints || options.operands().empty()) {
    for (const auto& alias : aliases.all()) show_reusable(alias.name, alias.text);
  }
  int status = 0;
  for (const std::string_view word : options.operands()) {
    const std::string_view name = word.substr(0, word.find('=', 1));
    if (name.size() == word.size()) {
      const auto text = aliases.find(word);
      text ? show_reusable(word, *text) : void(status = report_missing(context, word));
    } else if (name.find_first_of(" \t\n|&;()<>\\'\"`$/") == std::string_view::npos) {
      aliases.define(name, word.substr(name.size() + 1));
    } else {
      context.complain({"`", name, "': invalid alias name"});
      status = 1;
    }
  }
  return status;
}

}  // namespace spry::builtins
