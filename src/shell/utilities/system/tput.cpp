#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <optional>
#include <string>

#include "base/text.hpp"
#include "shell/utilities/list.hpp"
#include "shell/utilities/support/input.hpp"
#include "shell/utilities/support/output.hpp"
#include "shell/utilities/support/paths.hpp"
#include "shell/utilities/system/terminfo.hpp"

namespace spry::utilities {
namespace {

enum class Kind : char { size, number, text, colour };

struct Capability {
  char name[7];
  Kind kind;
  unsigned short index;
};

constexpr Capability capabilities[] = {
    {"blink", Kind::text, 26}, {"bold", Kind::text, 27},     {"civis", Kind::text, 13},
    {"cnorm", Kind::text, 16}, {"colors", Kind::number, 13}, {"cols", Kind::size, 0},
    {"cr", Kind::text, 2},     {"cuu1", Kind::text, 19},     {"dim", Kind::text, 30},
    {"ed", Kind::text, 7},     {"el", Kind::text, 6},        {"lines", Kind::size, 2},
    {"op", Kind::text, 297},   {"rc", Kind::text, 126},      {"rev", Kind::text, 34},
    {"ritm", Kind::text, 321}, {"rmso", Kind::text, 43},     {"rmul", Kind::text, 44},
    {"sc", Kind::text, 128},   {"setab", Kind::colour, 360}, {"setaf", Kind::colour, 359},
    {"sgr0", Kind::text, 39},  {"sitm", Kind::text, 311},    {"smso", Kind::text, 35},
    {"smul", Kind::text, 36}};

constexpr Outcome unknown_terminal = decline("unusual terminal description");

/// Distributions search these folders in various orders, so only one file may be found.
bool read_description(Host& host, std::string_view terminal, Buffer& file) {
  constexpr std::size_t largest = 32768;
  const auto is_plain = [](char byte) { return is_name_byte(byte) || byte == '-' || byte == '.'; };
  if (!is_letter(terminal[0]) || !std::ranges::all_of(terminal, is_plain)) return false;
  if (host.environment("TERMINFO") != nullptr || host.environment("TERMINFO_DIRS") != nullptr)
    return false;
  const char* home = host.environment("HOME");
  if (home != nullptr &&
      (home[0] != '/' || access(concatenate({home, "/.terminfo"}).c_str(), F_OK) == 0)) {
    return false;
  }
  std::string found;
  struct stat first = {};
  for (const char* folder : {"/etc", "/lib", "/usr/lib", "/usr/share"}) {
    std::string path = concatenate({folder, "/terminfo/", terminal.substr(0, 1), "/", terminal});
    struct stat status;
    if (stat(path.c_str(), &status) != 0) continue;
    if (!found.empty() && !is_same_file(first, status)) return false;
    found = std::move(path);
    first = status;
  }
  return !found.empty() && read_small_file(found.c_str(), largest, file);
}

/// The columns or the lines. 0 if only the real program can tell.
int screen_size(Host& host, const Terminfo& terminal, std::size_t index) {
  constexpr std::int64_t largest = 512;  // Some releases go no further.
  const bool is_width = index == 0;
  if (const char* wanted = host.environment(is_width ? "COLUMNS" : "LINES")) {
    std::int64_t count = 0;
    return parse_canonical(wanted, count) && count <= largest ? static_cast<int>(count) : 0;
  }
  for (const int descriptor : {2, 1, 0}) {
    if (!is_terminal(host, descriptor)) continue;
    winsize window = {};
    ioctl(host.endpoint(descriptor).descriptor, TIOCGWINSZ, &window);
    const int count = is_width ? window.ws_col : window.ws_row;
    return count <= largest ? count : 0;
  }
  if (terminal.number(index) > 0) return terminal.number(index);
  return is_width ? 80 : 24;
}

/// tput takes no notice of a failed write.
Outcome put(Host& host, std::string_view bytes) {
  if (bytes.find("$<") != std::string_view::npos) return decline("the terminal needs a delay");
  if (!bytes.empty()) host.write(1, bytes);
  return {};
}

Outcome put_capability(Host& host, const Terminfo& terminal, const Capability& wanted,
                       int argument) {
  if (wanted.kind == Kind::size || wanted.kind == Kind::number) {
    const int count = wanted.kind == Kind::size ? screen_size(host, terminal, wanted.index)
                                                : terminal.number(wanted.index);
    if (wanted.kind == Kind::size && count <= 0) return unknown_terminal;
    return put(host, concatenate({Decimal(count), "\n"}));
  }
  const std::optional<std::string_view> bytes = terminal.text(wanted.index);
  if (!bytes) return {1};
  if (wanted.kind == Kind::text) return put(host, *bytes);
  const std::optional<std::string> expanded = expand_capability(*bytes, argument);
  return expanded ? put(host, *expanded) : unknown_terminal;
}

}  // namespace

Outcome run_tput(Host& host, Arguments arguments) {
  constexpr std::size_t generic_flag = 6;
  constexpr std::size_t hard_copy_flag = 7;
  if (arguments.size() < 2) return unsupported_operands;
  const Capability* wanted = std::ranges::find_if(
      capabilities, [&](const Capability& capability) { return arguments[1] == capability.name; });
  if (wanted == std::end(capabilities)) return decline("unknown capability");
  std::int64_t argument = 0;
  if (arguments.size() != (wanted->kind == Kind::colour ? 3 : 2) ||
      (wanted->kind == Kind::colour &&
       (!parse_canonical(arguments[2], argument) || argument < 0 || argument > UINT8_MAX))) {
    return unsupported_operands;
  }
  const char* name = host.environment("TERM");
  if (name == nullptr || *name == '\0') {
    host.write(2, "tput: No value for $TERM and no -T specified\n");
    return {2};
  }
  Buffer file;
  const std::optional<Terminfo> terminal =
      read_description(host, name, file) ? Terminfo::parse(file.view()) : std::nullopt;
  if (!terminal || terminal->flag(generic_flag) || terminal->flag(hard_copy_flag))
    return unknown_terminal;
  return put_capability(host, *terminal, *wanted, static_cast<int>(argument));
}

}  // namespace spry::utilities
