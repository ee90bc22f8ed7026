#include "shell/state/search.hpp"

#include <cerrno>

#include "spawn/search.hpp"

namespace spry::state {

Location locate(State& state, std::string_view name, SearchPath path, Buffer& storage) {
  if (name.find('/') != std::string_view::npos) return {name.data(), 0, false, {}};
  const bool remembers = path == SearchPath::variable;
  if (const Command* command = remembers ? state.commands.find(name) : nullptr) {
    if (const char* known = state.commands.location(*command)) return {known, 0, true, {}};
  }
  const auto list = remembers ? state.variables.get("PATH") : standard_path;
  if (!list || name.empty()) return {nullptr, ENOENT, false, {}};
  storage.clear();
  const spawn::Found found = spawn::find_program(*list, name, state.directory.handle(), storage);
  if (found.error != 0) return {nullptr, found.error, false, {}};
  if (remembers) state.commands.remember(state.commands.named(name), storage.view());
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
