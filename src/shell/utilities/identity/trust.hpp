#pragma once

#include <sys/stat.h>

#include <string_view>

#include "shell/utilities/support/paths.hpp"

namespace spry::utilities {

/// Whether nobody but root or this user can have written to the open file or folder.
bool is_trusted(const File& file, const struct stat& status);

/// Whether the texts of /etc/passwd and /etc/group show `group` to have no member but `user`.
bool is_sole_member(uid_t user, gid_t group, std::string_view users, std::string_view groups);

}  // namespace spry::utilities
