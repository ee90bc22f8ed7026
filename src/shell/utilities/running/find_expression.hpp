#pragma once

#include <cstdint>
#include <ctime>
#include <memory>
#include <vector>

#include "base/arena.hpp"
#include "shell/pattern/glob.hpp"
#include "shell/utilities/running/find_walk.hpp"
#include "shell/utilities/support/launcher.hpp"

namespace spry::utilities::finding {

/// What -exec runs.
struct Execution {
  Launcher launcher;
  Arguments words;  // Without the final `{} +` or `;`.
  bool gathers = false;
  Strings gathered = {};
  std::size_t gathered_size = 0;
};

/// In three groups: what costs no system call, other tests, and actions.
enum class Operation : std::uint8_t {
  all,
  any,
  negation,
  constant,
  name,
  path,
  type,
  empty,
  access,
  permissions,
  size,
  links,
  user,
  group,
  modified,
  prune,
  quit,
  print,
  print_formatted,
  remove,
  execute,
};

struct Node {
  Operation operation;
  std::vector<Node> operands = {};
  char sign = '\0';         // What came before a number or a mode.
  std::int64_t number = 0;  // Also a mode, a truth value, or the byte after a printed path.
  std::int64_t unit = 1;
  std::string_view text = {};  // A format, or the letters of types.
  const pattern::Glob* glob = nullptr;
  Execution* execution = nullptr;
  timespec after = {};  // For `modified`: the time must be later than this, and not than `until`.
  timespec until = {};
};

/// A whole command line.
struct Search {
  Arguments starts;
  Route route;
  Node expression{Operation::all};
  bool needs_ascii_names = false;
  bool splits_paths = false;
  bool deletes = false;
  Arena arena{256};
  std::vector<std::unique_ptr<Execution>> executions;
};

/// Returns null, or the reason to decline.
const char* parse_search(Host& host, Arguments arguments, Search& search);

}  // namespace spry::utilities::finding
