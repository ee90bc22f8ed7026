#include <fcntl.h>
#include <unistd.h>

#include <optional>
#include <string>

#include "base/text.hpp"
#include "shell/utilities/files/operand.hpp"
#include "shell/utilities/identity/quirks.hpp"
#include "shell/utilities/list.hpp"
#include "shell/utilities/support/options.hpp"
#include "shell/utilities/support/output.hpp"
#include "shell/utilities/support/paths.hpp"

namespace spry::utilities {
namespace {

/// The kernel's name for an existing file, if that name leads back to it.
std::optional<std::string> name_from_kernel(int directory, const char* path) {
  struct stat status;
  const File file = open_path(directory, path, O_PATH, status);
  if (!file) return std::nullopt;
  std::optional<std::string> name =
      read_link(AT_FDCWD, concatenate({"/proc/self/fd/", Decimal(file.descriptor())}).c_str());
  struct stat named;
  const bool leads_back = name && name->starts_with('/') && lstat(name->c_str(), &named) == 0 &&
                          is_same_file(status, named);
  return leads_back ? name : std::nullopt;
}

Outcome print_canonical(Host& host, Arguments arguments, std::string_view path) {
  // The real program starts from the working directory's name, so that must be usable too.
  if (!path.starts_with('/') && !name_from_kernel(host.directory(), ".")) return doubtful_operand;
  const std::optional<std::string> name = name_from_kernel(host.directory(), path.data());
  return name ? print(host, arguments, *name + "\n") : doubtful_operand;
}

}  // namespace

Outcome run_readlink(Host& host, Arguments arguments) {
  Options options(host, arguments, "efm");
  bool resolves = false;
  while (const char option = options.next()) {
    if (option == Options::unknown) return unknown_option;
    resolves = true;  // The three differ only for a file that does not exist.
  }
  if (options.operands().size() != 1) return unsupported_operands;
  const std::string_view path = options.operands()[0];
  if (resolves) return print_canonical(host, arguments, path);
  const Operand operand = Surveyor(host).look(path);
  if (operand.is_doubtful() || is_closed(host, 1)) return doubtful_operand;
  if (!operand.is_link()) {
    const bool complains =
        host.has(quirk::readlink_complains_for_posix) && is_posixly_correct(host);
    return complains ? would_fail : Outcome{1};
  }
  const std::optional<std::string> target = read_link(host.directory(), path.data());
  return target ? print(host, arguments, *target + "\n") : would_fail;
}

Outcome run_realpath(Host& host, Arguments arguments) {
  Options options(host, arguments, "em");
  while (const char option = options.next()) {
    if (option == Options::unknown) return unknown_option;
  }
  if (options.operands().size() != 1) return unsupported_operands;
  return print_canonical(host, arguments, options.operands()[0]);
}

}  // namespace spry::utilities
