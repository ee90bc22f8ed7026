// bash's hash.

#include "shell/builtins/all.hpp"
#include "shell/builtins/support.hpp"
#include "shell/state/search.hpp"
#include "sys/error.hpp"

namespace spry::builtins {

namespace {

struct HashRequest {
  bool forgets_all = false;
  bool forgets = false;
  bool prints = false;
  bool as_commands = false;
  std::optional<std::string_view> path;
};

void print_remembered(Context& context, const HashRequest& request, std::string_view name,
                      std::string_view path, bool with_name) {
  if (request.as_commands) {
    print(context, {"builtin hash -p ", path, " ", name, "\n"});
  } else {
    print(context, {with_name ? name : "", with_name ? "\t" : "", path, "\n"});
  }
}

void list_remembered(Context& context, const HashRequest& request) {
  const state::Commands& commands = context.state.commands;
  const std::vector<const state::Command*> all = commands.remembered();
  if (!request.as_commands && !(all.empty() && context.state.options.has(state::Option::posix))) {
    print(context, {all.empty() ? "hash: hash table empty\n" : "hits\tcommand\n"});
  }
  state::AssociativeArray locations(state::AssociativeArray::buckets_of_locations);
  for (const auto* each : all) locations.set(each->name, state::Element(commands.location(*each)));
  locations.for_each([&](std::string_view name, const state::Element& location) {
    if (!request.as_commands) {
      const Decimal hits(commands.hits(*commands.find(name)));
      print(context, {std::string_view("    ").substr(std::min<std::size_t>(hits.view().size(), 4)),
                      hits, "\t"});
    }
    print_remembered(context, request, name, location.stored_text(), false);
  });
}

/// False if there is no such program.
bool hash_one(Context& context, const HashRequest& request, std::string_view name,
              bool is_one_of_many) {
  state::State& state = context.state;
  state::Command& command = state.commands.named(name);
  const char* known = state.commands.location(command);
  if (request.prints) {
    if (known == nullptr) return false;
    state.commands.count_hit(command);
    print_remembered(context, request, name, known, is_one_of_many);
    return true;
  }
  if (name.find('/') != std::string_view::npos) return true;
  if (request.path) {
    state.commands.remember(command, *request.path);
    return true;
  }
  if (!request.forgets &&
      (command.function().body != nullptr || find_enabled(state, name) != nullptr))
    return true;
  state.commands.forget(command);
  Buffer storage;
  if (request.forgets) return known != nullptr;
  const char* path = state::locate(state, name, state::SearchPath::variable, storage).path;
  struct stat status {};
  if (path == nullptr || context.io.stat(path, status) != 0 || S_ISDIR(status.st_mode) ||
      context.io.access(path, X_OK) != 0)
    return false;
  state.commands.remember(command, path);  // This was no use of it.
  return true;
}

}  // namespace

Result run_bash_hash(Context& context, Arguments arguments) {
  if (!context.state.options.has(state::Option::hashall)) {
    context.complain({"hashing disabled"});
    return 1;
  }
  OptionReader options(context, arguments, "dlp:rt");
  HashRequest request;
  while (const char letter = options.next()) {
    request.forgets_all |= letter == 'r';
    request.forgets |= letter == 'd';
    request.prints |= letter == 't';
    request.as_commands |= letter == 'l';
    if (letter == 'p') request.path = options.value();
  }
  if (options.failed()) return state::status_error;
  const Arguments names = options.operands();
  if (names.empty() && (request.prints || request.forgets)) {
    context.complain({request.prints ? "-t" : "-d", ": option requires an argument"});
    return 1;
  }
  if (request.forgets_all) context.state.variables.forget_locations();
  if (names.empty() && !request.forgets_all) list_remembered(context, request);
  if (struct stat file{}; request.path && !names.empty() &&
                          context.io.stat(request.path->data(), file) == 0 &&
                          S_ISDIR(file.st_mode)) {
    context.complain({*request.path, ": ", sys::error_text(EISDIR)});
    return 1;
  }
  int status = 0;
  for (const std::string_view name : names) {
    if (hash_one(context, request, name, names.size() > 1)) continue;
    context.complain({name, ": not found"});
    status = 1;
  }
  return status;
}

}  // namespace spry::builtins
