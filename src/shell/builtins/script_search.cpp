#include "shell/builtins/script_search.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include "spawn/candidates.hpp"

namespace spry::builtins {

// Out of line, to keep the candidates' buffer off the stack while scripts nest.
[[gnu::noinline]] std::string find_script(state::State& state, io::Table& io,
                                          std::string_view name) {
  const auto list = state.variables.get("PATH");
  if (!list || name.find('/') != std::string_view::npos) return {};
  spawn::PathCandidates candidates(*list, name);
  while (const char* path = candidates.next()) {
    struct stat status {};
    if (io.stat(path, status) == 0 && !S_ISDIR(status.st_mode) && io.access(path, R_OK) == 0)
      return path;
  }
  return {};
}

}  // namespace spry::builtins
