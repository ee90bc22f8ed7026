// The utilities that describe the machine.

#include <sys/utsname.h>
#include <unistd.h>

#include <string>

#include "base/buffer.hpp"
#include "shell/utilities/list.hpp"
#include "shell/utilities/support/input.hpp"
#include "shell/utilities/support/locale.hpp"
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

Outcome run_hostname(Host& host, Arguments arguments) {
  const bool is_short =
      arguments.size() == 2 && (arguments[1] == "-s" || arguments[1] == "--short");
  if (arguments.size() > 1 && !is_short) return unknown_option;
  utsname system;
  if (uname(&system) != 0) return would_fail;
  std::string name = system.nodename;
  if (is_short) name = name.substr(0, name.find('.'));
  host.write(1, name + "\n");  // It takes no notice of a failure.
  return {};
}

Outcome run_tty(Host& host, Arguments arguments) {
  constexpr int failed_write = 3;
  const bool is_silent = arguments.size() == 2 && arguments[1] == "-s";
  if (arguments.size() > 1 && !is_silent) return unknown_option;
  if (is_closed(host, 0)) return decline("closed input");
  if (is_silent) return print(host, arguments, "", is_terminal(host, 0) ? 0 : 1);
  if (is_terminal(host, 0) || may_translate_messages(host)) return decline("terminal or locale");
  return print(host, arguments, "not a tty\n", 1, failed_write);
}

Outcome run_arch(Host& host, Arguments arguments) {
  if (arguments.size() > 1) return unknown_option;
  const std::string_view words[] = {arguments[0], "-m"};
  return run_uname(host, words);
}

}  // namespace spry::utilities
