#include "shell/pattern/collating_names.hpp"

namespace spry::pattern {

std::optional<char> character_named(std::string_view name) {
  // In the order of ASCII, less the letters. A slash divides the names of one character.
  std::string_view names =
      "NUL SOH STX ETX EOT ENQ ACK alert/BEL backspace/BS tab/HT newline/LF vertical-tab/VT "
      "form-feed/FF carriage-return/CR SO SI DLE DC1 DC2 DC3 DC4 NAK SYN ETB CAN EM SUB ESC IS4/FS "
      "IS3/GS IS2/RS IS1/US space exclamation-mark quotation-mark number-sign dollar-sign "
      "percent-sign ampersand apostrophe left-parenthesis right-parenthesis asterisk plus-sign "
      "comma hyphen/hyphen-minus/minus/dash period/full-stop slash/solidus zero one two three four "
      "five six seven eight nine colon semicolon less-than-sign equals-sign greater-than-sign "
      "question-mark commercial-at left-square-bracket backslash/reverse-solidus "
      "right-square-bracket circumflex/circumflex-accent underscore grave-accent "
      "left-brace/left-curly-bracket vertical-line right-brace/right-curly-bracket tilde DEL ";
  for (int code = 0; !names.empty();) {
    if (code == 'A' || code == 'a') code += 26;
    const std::size_t length = names.find_first_of(" /");
    if (names.substr(0, length) == name) return static_cast<char>(code);
    if (names[length] == ' ') ++code;
    names.remove_prefix(length + 1);
  }
  return std::nullopt;
}

}  // namespace spry::pattern
