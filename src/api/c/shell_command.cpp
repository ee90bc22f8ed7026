#include "api/c/shell_command.hpp"

namespace spry::api {

const char* chosen_shell() {
  const char* chosen = secure_getenv("SPRY_SHELL");
  return chosen == nullptr || *chosen == '\0' || is_set_id() ? system_shell : chosen;
}

bool shell_adopts_scripts() {
  const char* setting = secure_getenv("SPRY_ADOPT");
  return setting != nullptr && *setting == '1' && chosen_shell() != system_shell;
}

}  // namespace spry::api
