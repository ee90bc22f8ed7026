// The utilities that describe the machine and the user.

#include <sys/utsname.h>
#include <unistd.h>

#include <string>

#include "base/buffer.hpp"
#include "base/text.hpp"
#include "shell/utilities/list.hpp"
#include "shell/utilities/support/input.hpp"
#include "shell/utilities/support/options.hpp"
#include "shell/utilities/support/output.hpp"

namespace spry::utilities {
namespace {

constexpr std::string_view field_letters = "snrvmpio";  // In the order of printing.

/// Other distributions patch the program, to print the machine where GNU's says "unknown".
bool is_debian(Host& host) {
  Input release;
  return release.load(host, "/usr/lib/os-release", 4096) == nullptr &&
         release.bytes().find("\nID=debian\n") != std::string_view::npos;
}

}  // namespace

Outcome run_uname(Host& host, Arguments arguments) {
  Options options(host, arguments, "asnrvmpio");
  std::string wanted;
  while (const char option = options.next()) {
    if (option == Options::unknown) return unknown_option;
    wanted += option;
  }
  if (!options.operands().empty()) return unsupported_operands;
  if (wanted.find_first_of("api") != std::string::npos && !is_debian(host)) {
    return decline("it depends on the distribution");
  }
  if (wanted.empty()) wanted = "s";
  if (wanted.find('a') != std::string::npos) wanted = "snrvmo";

  utsname system;
  if (uname(&system) != 0) return would_fail;
  const char* const fields[] = {system.sysname, system.nodename, system.release, system.version,
                                system.machine, "unknown",       "unknown",      "GNU/Linux"};
  Buffer text;
  for (std::size_t index = 0; index < field_letters.size(); ++index) {
    if (wanted.find(field_letters[index]) == std::string::npos) continue;
    text.append(fields[index]);
    text.push_back(' ');
  }
  text.data()[text.size() - 1] = '\n';
  return print(host, arguments, text.view());
}

Outcome run_arch(Host& host, Arguments arguments) {
  if (arguments.size() > 1) return unknown_option;
  const std::string_view words[] = {arguments[0], "-m"};
  return run_uname(host, words);
}

// Names are left to the real program, since they may come from any of glibc's name services.
Outcome run_id(Host& host, Arguments arguments) {
  if (arguments.size() != 2 || (arguments[1] != "-u" && arguments[1] != "-g"))
    return unknown_option;
  const Decimal number(arguments[1] == "-u" ? geteuid() : getegid());
  return print(host, arguments, concatenate({number, "\n"}));
}

}  // namespace spry::utilities
