#include "shell/exec/prompt_escapes.hpp"

#include <pwd.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <optional>

#include "shell/builtins/time_format.hpp"
#include "shell/state/history.hpp"

namespace spry::exec {

namespace {

std::string own_user_name() {
  const passwd* entry = getpwuid(getuid());
  return entry != nullptr ? entry->pw_name : "I have no name!";
}

std::string formatted_time(state::State& state, std::string_view format) {
  return builtins::format_time(state.variables, format, std::time(nullptr));
}

std::string host_name(bool is_whole) {
  utsname system{};
  uname(&system);
  const std::string_view name = system.nodename;
  return std::string(is_whole ? name : name.substr(0, name.find('.')));
}

std::string_view last_component(std::string_view path) {
  return path == "/" ? path : path.substr(path.rfind('/') + 1);
}

std::string shown_directory(state::State& state, bool is_whole) {
  const std::string path(state.variables.get("PWD").value_or("."));
  const std::string_view home = state.variables.get("HOME").value_or("");
  const bool is_below_home = home.size() > 1 && path.starts_with(home) &&
                             (path.size() == home.size() || path[home.size()] == '/');
  const std::string shown = is_below_home ? "~" + path.substr(home.size()) : path;
  return is_whole ? shown : std::string(last_component(shown));
}

/// Takes one escape, which has lost its backslash, off `text`. Empty if it is unknown.
std::optional<std::string> take_prompt_escape(state::State& state, std::string_view& text) {
  const char letter = std::exchange(text, text.substr(1))[0];
  switch (letter) {
    case 'a': return "\a";
    case 'e': return "\033";
    case 'n': return "\n";
    case 'r': return "\r";
    case '[':
    case ']': return "";
    case '$': return geteuid() == 0 ? "#" : "$";
    case 'd': return formatted_time(state, "%a %b %d");
    case 't': return formatted_time(state, "%H:%M:%S");
    case 'T': return formatted_time(state, "%I:%M:%S");
    case '@': return formatted_time(state, "%I:%M %p");
    case 'A': return formatted_time(state, "%H:%M");
    case 'h':
    case 'H': return host_name(letter == 'H');
    case 'w':
    case 'W': return shown_directory(state, letter == 'w');
    case 'u': return own_user_name();
    case 's': return std::string(last_component(state.shell_name));
    case 'v': return "5.2";
    case 'V': return "5.2.15";
    case 'j': return std::string(Decimal(std::ssize(state.jobs.by_currency())).view());
    case 'l':
      return std::string(
          last_component(ttyname(STDIN_FILENO) != nullptr ? ttyname(STDIN_FILENO) : "tty"));
    case '!':
    case '#':
      return std::string(Decimal(state.history != nullptr ? state.history->last() + 1 : 1).view());
    default: break;
  }
  if (letter != 'D' || !text.starts_with('{')) return std::nullopt;
  const std::string format(text.substr(1, text.find('}') - 1));
  text.remove_prefix(std::min(format.size() + 2, text.size()));
  return formatted_time(state, format.empty() ? "%X" : format);
}

bool take_octal_escape(std::string_view& text, std::string& result) {
  if (text.size() < 3 || text.substr(0, 3).find_first_not_of("01234567") != std::string_view::npos)
    return false;
  const auto byte = static_cast<char>((text[0] - '0') * 64 + (text[1] - '0') * 8 + (text[2] - '0'));
  if (byte != '\0') result += byte;
  text.remove_prefix(3);
  return true;
}

}  // namespace

std::string decode_prompt(state::State& state, std::string_view text) {
  std::string result;
  for (std::size_t mark = 0;
       (mark = text.find('\\')) != std::string_view::npos && mark + 1 < text.size();) {
    result += std::exchange(text, text.substr(mark + 1)).substr(0, mark);
    if (take_octal_escape(text, result)) continue;
    const char letter = text[0];
    const std::optional<std::string> value = take_prompt_escape(state, text);
    if (!value) {
      result += letter == '\\' ? std::string{letter} : std::string{'\\', letter};
      continue;
    }
    for (const char c : *value) {
      if (c == '$' || c == '`' || c == '\\') result += '\\';
      result += c;
    }
  }
  return result += text;
}

}  // namespace spry::exec
