#include "shell/utilities/support/missing.hpp"

#include <fcntl.h>

#include <algorithm>
#include <cerrno>
#include <string>

#include "shell/utilities/files/names.hpp"
#include "shell/utilities/support/locale.hpp"
#include "shell/utilities/support/output.hpp"
#include "shell/utilities/support/paths.hpp"

namespace spry::utilities {

bool goes_to_null(Host& host, int descriptor) {
  struct stat status;
  return stat_endpoint(host, descriptor, status) && is_null_device(status);
}

bool can_complain_of(Host& host, std::string_view path) {
  const auto is_plain = [](char byte) { return byte >= ' ' && byte <= '~' && byte != '\''; };
  if (is_closed(host, 2)) return false;
  return (std::ranges::all_of(path, is_plain) && !may_translate_messages(host)) ||
         goes_to_null(host, 2);
}

bool is_surely_missing(int directory, std::string_view path) {
  // The entry that is lacking must be lacking from a folder that the real program would reach too.
  for (std::string entry(without_trailing_slashes(path)); !entry.empty();) {
    struct stat status;
    if (fstatat(directory, entry.c_str(), &status, AT_SYMLINK_NOFOLLOW) == 0) break;
    if (errno != ENOENT) break;
    entry = std::string(folder_of(entry));
    if (entry == "." || open_path(directory, entry.c_str(), O_PATH | O_DIRECTORY, status)) {
      return true;
    }
  }
  return false;
}

bool may_report_missing(Host& host, std::string_view operand) {
  return operand != "-" && is_surely_missing(host.directory(), operand) &&
         can_complain_of(host, operand);
}

}  // namespace spry::utilities
