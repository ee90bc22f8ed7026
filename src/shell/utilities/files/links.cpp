#include <fcntl.h>
#include <unistd.h>

#include <optional>
#include <string>

#include "base/text.hpp"
#include "shell/utilities/files/names.hpp"
#include "shell/utilities/files/operand.hpp"
#include "shell/utilities/files/quoting.hpp"
#include "shell/utilities/identity/quirks.hpp"
#include "shell/utilities/list.hpp"
#include "shell/utilities/support/missing.hpp"
#include "shell/utilities/support/options.hpp"
#include "shell/utilities/support/output.hpp"
#include "shell/utilities/support/paths.hpp"

namespace spry::utilities {
namespace {

constexpr LongOption readlink_options[] = {{"canonicalize", 'f'},
                                           {"canonicalize-existing", 'e'},
                                           {"canonicalize-missing", 'm'},
                                           {"no-newline", 'n'},
                                           {"quiet", 'q'},
                                           {"silent", 'q'}};
constexpr LongOption realpath_options[] = {
    {"canonicalize-existing", 'e'}, {"canonicalize-missing", 'm'}, {"quiet", 'q'}};
constexpr std::size_t most_resolved = 16;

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

/// What a path comes to: nothing if that is in doubt, and an empty name if there is none.
using Resolution = std::optional<std::string>;

/// `manner` is the option that says how much may be missing: e, f or m.
Resolution canonical_name(int directory, const std::string& path, char manner) {
  constexpr std::size_t longest_missing_path = 255;
  if (Resolution name = name_from_kernel(directory, path.c_str())) return name;
  if (path.size() > longest_missing_path || !is_surely_missing(directory, path))
    return std::nullopt;
  if (manner == 'e') return "";
  if (is_dot_or_root(path)) return std::nullopt;
  Resolution folder =
      canonical_name(directory, std::string(folder_of(path)), manner == 'm' ? 'm' : 'e');
  return !folder || folder->empty() ? folder : path_in(*folder, last_component(path));
}

Resolution resolve(Host& host, std::string_view path, char manner) {
  if (manner == '\0') {
    const Operand operand = Surveyor(host).look(path);
    if (operand.is_doubtful()) return std::nullopt;
    return operand.is_link() ? read_link(host.directory(), path.data()) : "";
  }
  // The real program starts from the working directory's name, so that must be usable too.
  if (!path.starts_with('/') && !name_from_kernel(host.directory(), ".")) return std::nullopt;
  return canonical_name(host.directory(), std::string(path), manner);
}

struct LinkReading {
  char manner;
  bool complains;
  std::string_view ending = "\n";

  Outcome run(Host& host, Arguments arguments, Arguments paths) const {
    if (paths.empty() || paths.size() > (ending.empty() ? 1 : most_resolved)) {
      return unsupported_operands;
    }
    std::string text;
    int status = 0;
    for (const std::string_view path : paths) {
      const Resolution name = resolve(host, path, manner);
      if (!name || is_closed(host, 1)) return doubtful_operand;
      if (!name->empty()) {
        text += concatenate({*name, ending});
        continue;
      }
      status = 1;
      if (!complains) continue;
      if (paths.size() > 1 || !can_complain_of(host, path)) return would_fail;
      report(host, arguments[0], {quoted_if_needed(host, path)}, ENOENT);
    }
    return print(host, arguments, text, status);
  }
};

}  // namespace

Outcome run_pwd(Host& host, Arguments arguments) {
  // POSIXLY_CORRECT makes -L the default.
  const bool is_physical = arguments.size() == 1 ? !is_posixly_correct(host)
                                                 : arguments.size() == 2 && arguments[1] == "-P";
  if (!is_physical) return unknown_option;
  const std::optional<std::string> name = name_from_kernel(host.directory(), ".");
  return name ? print(host, arguments, *name + "\n") : doubtful_operand;
}

Outcome run_readlink(Host& host, Arguments arguments) {
  Options options(host, arguments, "efmnqs", readlink_options);
  LinkReading reading = {'\0', false};
  while (const char option = options.next()) {
    if (option == Options::unknown) return unknown_option;
    if (option == 'n') reading.ending = "";
    if (option == 'e' || option == 'f' || option == 'm') reading.manner = option;
  }
  if (host.has(quirk::readlink_complains_for_posix) && is_posixly_correct(host)) {
    return decline("POSIXLY_CORRECT");
  }
  return reading.run(host, arguments, options.operands());
}

Outcome run_realpath(Host& host, Arguments arguments) {
  Options options(host, arguments, "emq", realpath_options);
  LinkReading reading = {'f', true};
  while (const char option = options.next()) {
    if (option == Options::unknown) return unknown_option;
    if (option == 'q') {
      reading.complains = false;
    } else {
      reading.manner = option;
    }
  }
  return reading.run(host, arguments, options.operands());
}

}  // namespace spry::utilities
