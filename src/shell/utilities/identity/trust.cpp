#include "shell/utilities/identity/trust.hpp"

#include <sys/xattr.h>

#include <array>
#include <cerrno>

#include "base/buffer.hpp"
#include "base/text.hpp"
#include "shell/utilities/support/input.hpp"
#include "shell/utilities/text/lines.hpp"

namespace spry::utilities {
namespace {

std::array<std::string_view, 4> first_fields(std::string_view line) {
  std::array<std::string_view, 4> fields;
  for (std::string_view& field : fields) {
    field = line.substr(0, line.find(':'));
    line.remove_prefix(std::min(line.size(), field.size() + 1));
  }
  return fields;
}

/// Many systems give each user a group, and conda then leaves its programs writable by that.
[[gnu::cold]] bool has_private_group(const File& file, const struct stat& status) {
  // With an ACL, the group's bits stand for other users too.
  if (fgetxattr(file.descriptor(), "system.posix_acl_access", nullptr, 0) >= 0) return false;
  if (errno != ENODATA && errno != EOPNOTSUPP) return false;
  constexpr std::size_t largest = std::size_t{64} << 10;
  Buffer users;
  Buffer groups;
  return read_small_file("/etc/passwd", largest, users) &&
         read_small_file("/etc/group", largest, groups) &&
         is_sole_member(status.st_uid, status.st_gid, users.view(), groups.view());
}

}  // namespace

bool is_trusted(const File& file, const struct stat& status) {
  if ((status.st_uid != 0 && status.st_uid != geteuid()) || (status.st_mode & S_IWOTH) != 0) {
    return false;
  }
  return (status.st_mode & S_IWGRP) == 0 || has_private_group(file, status);
}

[[gnu::cold]] bool is_sole_member(uid_t user, gid_t group, std::string_view users,
                                  std::string_view groups) {
  std::string_view own_name;
  while (!users.empty()) {
    const auto [name, password, id, first_group] = first_fields(take_line(users));
    if (parse_decimal(first_group) != group) continue;
    if (parse_decimal(id) != user) return false;
    own_name = name;
  }
  bool is_listed = false;
  while (!groups.empty()) {
    const auto [name, password, id, members] = first_fields(take_line(groups));
    if (parse_decimal(id) != group) continue;
    if (name != own_name || (!members.empty() && members != own_name)) return false;
    is_listed = true;
  }
  return is_listed;
}

}  // namespace spry::utilities
