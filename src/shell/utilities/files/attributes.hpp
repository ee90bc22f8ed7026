#pragma once

#include <string_view>

namespace spry::utilities {

/// Which kinds of extended attribute a file has. Where that cannot be told, it has all.
struct Attributes {
  bool any = true;
  bool acl = true;
  bool label = true;  // Of SELinux and its like.
};

/// `path` is followed by a NUL.
Attributes attributes_of(int directory, std::string_view path, bool follows_link = true);

}  // namespace spry::utilities
