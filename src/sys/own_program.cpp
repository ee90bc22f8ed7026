#include "sys/own_program.hpp"

#include <unistd.h>

#include <climits>

namespace spry::sys {

// The link's text, rather than the link, so that this works under an emulator too.
std::string own_program() {
  char path[PATH_MAX];
  const ssize_t size = readlink("/proc/self/exe", path, sizeof path);
  return size > 0 ? std::string(path, static_cast<std::size_t>(size)) : std::string();
}

std::string beside_own_program(std::string_view name) {
  std::string path = own_program();
  if (!path.empty()) path.replace(path.rfind('/') + 1, std::string::npos, name);
  return path;
}

}  // namespace spry::sys
