#include "shell/utilities/files/attributes.hpp"

#include <fcntl.h>
#include <sys/xattr.h>

#include <cerrno>
#include <string>

#include "base/text.hpp"

namespace spry::utilities {

Attributes attributes_of(int directory, std::string_view path, bool follows_link) {
  // There is no call for this that starts from a descriptor.
  std::string from_root;
  if (directory != AT_FDCWD && !path.starts_with('/')) {
    from_root = concatenate({"/proc/self/fd/", Decimal(directory), "/", path});
    path = from_root;
  }
  char storage[256];
  const ssize_t size =
      (follows_link ? listxattr : llistxattr)(path.data(), storage, sizeof storage);
  if (size < 0 && errno != EOPNOTSUPP) return {};
  const std::string_view names(storage, size < 0 ? 0 : static_cast<std::size_t>(size));
  return {!names.empty(), names.find("system.") != std::string_view::npos,
          names.find("security.") != std::string_view::npos};
}

}  // namespace spry::utilities
