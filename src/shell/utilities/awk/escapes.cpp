#include "shell/utilities/awk/escapes.hpp"

namespace spry::utilities::awk {

std::optional<char> take_coded_byte(std::string_view& rest) {
  if (rest.empty() || rest[0] == 'x' || rest[0] == '\n') refuse(disputed);
  if (const std::size_t index = std::string_view("abtnvfr").find(rest[0]); index != rest.npos) {
    rest.remove_prefix(1);
    return static_cast<char>('\a' + index);
  }
  int code = 0;
  int digits = 0;
  for (; digits < 3 && !rest.empty() && rest[0] >= '0' && rest[0] <= '7'; ++digits) {
    code = code * 8 + (rest[0] - '0');
    rest.remove_prefix(1);
  }
  if (digits == 0) return std::nullopt;
  if (code == 0 || code > 0x7F) refuse(disputed);
  return static_cast<char>(code);
}

std::string unescape(std::string_view text, Dialect dialect) {
  std::string result;
  for (std::size_t at = text.find('\\'); at != text.npos; at = text.find('\\')) {
    result += text.substr(0, at);
    text.remove_prefix(at + 1);
    if (const std::optional<char> byte = take_coded_byte(text)) {
      result += *byte;
      continue;
    }
    if (text[0] != '"' && text[0] != '\\') {
      if (dialect == Dialect::gawk) refuse("awk would warn");
      result += '\\';
    }
    result += text[0];
    text.remove_prefix(1);
  }
  return result += text;
}

}  // namespace spry::utilities::awk
