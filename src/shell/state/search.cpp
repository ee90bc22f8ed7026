#include "shell/state/search.hpp"

#include <cerrno>

#include "shell/pattern/glob.hpp"
#include "spawn/search.hpp"

namespace spry::state {
namespace {

/// Calls `accepts` with each item between colons, until it gives true.
template <typename Test>
bool any_item(std::string_view list, Test accepts) {
  for (std::size_t colon = 0; colon != std::string_view::npos; list.remove_prefix(colon + 1)) {
    colon = list.find(':');
    if (accepts(list.substr(0, colon))) return true;
  }
  return false;
}

/// A subshell forgets where its programs are, so a loop searches for the same ones again and again.
spawn::KnownRunnable* known_runnable(State& state) {
  if (!state.is_undoable() || !state.variables.trusts_environment ||
      !state.variables.shortcuts().interpreter)
    return nullptr;
  static spawn::KnownRunnable known;
  return &known;
}

spawn::Found find_program(State& state, std::string_view list, std::string_view name,
                          Buffer& path) {
  const int here = state.directory.handle();
  const auto ignored =
      state.rules->has_bash_search ? state.variables.get("EXECIGNORE") : std::nullopt;
  if (!ignored) return spawn::find_program(list, name, here, path, known_runnable(state));
  Arena arena;
  const auto hides = [&](std::string_view pattern) {
    return pattern::Glob::compile(arena, pattern, false)->matches(path.view());
  };
  spawn::Found found{};
  const auto has_it = [&](std::string_view folder) {
    found = spawn::find_program(folder, name, here, path);
    return found.error == 0 && !any_item(*ignored, hides);
  };
  return any_item(list, has_it) ? found : spawn::Found{ENOENT, {}};
}

}  // namespace

Location locate(State& state, std::string_view name, SearchPath path, Buffer& storage) {
  if (name.find('/') != std::string_view::npos) return {name.data(), 0, false, {}};
  const bool remembers = path == SearchPath::variable;
  if (Command* command = remembers ? state.commands.find(name) : nullptr) {
    if (const char* known = state.commands.location(*command)) {
      state.commands.count_hit(*command);
      return {known, 0, true, {}};
    }
  }
  const auto list = remembers ? state.variables.get("PATH") : standard_path;
  // With nowhere to search, bash takes the name for a path.
  if (state.rules->has_bash_search && list.value_or("").empty()) return {name.data(), 0, false, {}};
  if (!list || name.empty()) return {nullptr, ENOENT, false, {}};
  storage.clear();
  const spawn::Found found = find_program(state, *list, name, storage);
  if (found.error != 0) return {nullptr, found.error, false, {}};
  if (remembers) {
    Command& command = state.commands.named(name);
    state.commands.remember(command, storage.view());
    state.commands.count_hit(command);
  }
  return {storage.c_str(), 0, false, found.status};
}

void forget_relative_locations(State& state) {
  const std::string_view list = state.variables.get("PATH").value_or("/");
  for (std::size_t start = 0;; ++start) {
    if (!list.substr(start).starts_with('/')) return state.variables.forget_locations();
    start = list.find(':', start);
    if (start == std::string_view::npos) return;
  }
}

}  // namespace spry::state
