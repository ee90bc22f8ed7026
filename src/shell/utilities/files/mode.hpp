#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <string_view>

namespace spry::utilities {

/// The mode that chmod's `text` gives to a file whose st_mode is `old`. Empty for what only the
/// real program knows.
std::optional<mode_t> new_mode(std::string_view text, mode_t old, mode_t umask);

/// The same for a text that leaves nothing to the old permissions or to the umask.
std::optional<mode_t> absolute_mode(std::string_view text, mode_t type, mode_t umask);

/// Such as "drwxr-xr-x".
std::string mode_letters(mode_t mode);

}  // namespace spry::utilities
