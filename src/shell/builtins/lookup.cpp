// command, type and hash.

#include <algorithm>

#include "shell/builtins/all.hpp"
#include "shell/builtins/support.hpp"
#include "shell/state/search.hpp"
#include "shell/syntax/keywords.hpp"

namespace spry::builtins {
namespace {

using state::SearchPath;

bool is_function(Context& context, std::string_view name) {
  const state::Command* command = context.state.commands.find(name);
  return command != nullptr && command->function().body != nullptr;
}

void forget_location(Context& context, std::string_view name) {
  state::Commands& commands = context.state.commands;
  if (state::Command* command = commands.find(name)) commands.forget(*command);
}

bool can_run(Context& context, const char* path) {
  struct stat status {};
  return context.io.stat(path, status) == 0 && S_ISREG(status.st_mode) &&
         context.io.access(path, X_OK) == 0;
}

/// Like state::locate, but takes nothing on trust.
state::Location locate_for_certain(Context& context, std::string_view name, SearchPath search,
                                   Buffer& storage) {
  const state::Location location = state::locate(context.state, name, search, storage);
  if (location.path == nullptr || location.status || can_run(context, location.path)) {
    return location;
  }
  if (!location.was_remembered) return {};
  forget_location(context, name);
  return state::locate(context.state, name, search, storage);
}

void print_absolute(Context& context, std::string_view path) {
  if (!path.starts_with('/')) {
    const state::Directory& directory = context.state.directory;
    std::string here(directory.logical_path());
    if (here.empty()) here = directory.physical_path().value_or(".");
    print(context, {here, here.ends_with('/') ? "" : "/"});
    if (path.starts_with("./")) path.remove_prefix(2);
  }
  print(context, {path, "\n"});
}

/// Null unless the shell itself runs `name`.
const char* internal_kind(Context& context, std::string_view name) {
  const Builtin* builtin = find_enabled(context.state, name);
  if (builtin != nullptr && builtin->is_special(context.state)) return "special shell builtin";
  if (is_function(context, name)) return "shell function";
  return builtin != nullptr ? "shell builtin" : nullptr;
}

int describe(Context& context, std::string_view name, SearchPath search, bool in_words) {
  const bool is_reserved = syntax::is_keyword(name);
  if (const auto text = context.state.aliases.find(name); text && !is_reserved) {
    if (in_words) {
      print(context, {name, " is an alias for ", *text, "\n"});
    } else {
      print(context, {"alias ", name, "=", shell_quoted(*text), "\n"});
    }
    return 0;
  }
  if (const char* kind = is_reserved ? "shell keyword" : internal_kind(context, name)) {
    print(context, {name, in_words ? " is a " : "", in_words ? kind : "", "\n"});
    return 0;
  }
  Buffer storage;
  const state::Location location = locate_for_certain(context, name, search, storage);
  if (location.path == nullptr) {
    if (in_words) print(context, {name, ": not found\n"});
    return state::status_not_found;
  }
  if (in_words)
    print(context, {name, " is ", location.was_remembered ? "a tracked alias for " : ""});
  print_absolute(context, location.path);
  return 0;
}

}  // namespace

Result run_command(Context& context, Arguments arguments) {
  OptionReader options(context, arguments, "pvV");
  SearchPath search = SearchPath::variable;
  bool in_words = false;
  while (const char letter = options.next()) {
    if (letter == 'p') search = SearchPath::standard;
    in_words |= letter == 'V';
  }
  if (options.failed()) return state::status_not_found;
  if (options.operands().empty()) return 0;
  return describe(context, options.operands()[0], search, in_words);
}

Result run_type(Context& context, Arguments arguments) {
  int status = 0;
  for (const std::string_view name : operands_of(arguments)) {
    status = std::max(status, describe(context, name, SearchPath::variable, true));
  }
  return status;
}

Result run_hash(Context& context, Arguments arguments) {
  OptionReader options(context, arguments, "r");
  const bool forgets = options.last() != 0;
  if (options.failed()) return state::status_error;
  state::State& state = context.state;
  if (forgets) state.variables.forget_locations();
  if (options.operands().empty()) {
    for (const state::Command* command : state.commands.remembered()) {
      if (is_function(context, command->name)) continue;
      print(context, {state.commands.location(*command), "\n"});
    }
  }
  int status = 0;
  Buffer storage;
  for (const std::string_view name : options.operands()) {
    if (internal_kind(context, name) != nullptr) continue;
    forget_location(context, name);
    if (state::locate(state, name, SearchPath::variable, storage).path == nullptr) {
      context.complain({name, ": not found"});
      status = 1;
    }
  }
  return status;
}

}  // namespace spry::builtins
