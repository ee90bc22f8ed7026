#include "shell/state/shortcuts.hpp"

#include <algorithm>

namespace spry::state {

std::string_view Shortcuts::disable(std::string_view list) {
  std::string_view unknown;
  while (!list.empty()) {
    const std::string_view name = list.substr(0, list.find_first_of(", "));
    list.remove_prefix(std::min(name.size() + 1, list.size()));
    if (name == "all") {
      vfork = subshell = pipeline = utilities = interpreter = nested = false;
    } else if (name == "vfork") {
      vfork = false;
    } else if (name == "subshell") {
      subshell = false;
    } else if (name == "pipeline") {
      pipeline = false;
    } else if (name == "utilities") {
      utilities = false;
    } else if (name == "interpreter") {
      interpreter = false;
    } else if (name == "nested") {
      nested = false;
    } else if (unknown.empty()) {
      unknown = name;
    }
  }
  return unknown;
}

}  // namespace spry::state
