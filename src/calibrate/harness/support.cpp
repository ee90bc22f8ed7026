#include "calibrate/harness/support.hpp"

#include <cerrno>
#include <cstdio>
#include <sstream>
#include <system_error>

namespace spry::calibrate {

Words words(const std::string& line, char separator) {
  Words result;
  std::istringstream stream(line);
  for (std::string word; std::getline(stream, word, separator);) result.push_back(word);
  return result;
}

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

std::string shown(std::string_view text) {
  std::string result = "\"";
  for (const char byte : text) {
    if (byte == '\n') {
      result += "\\n";
    } else if (byte < ' ' || byte > '~') {
      char escape[5];
      std::snprintf(escape, sizeof escape, "\\%03o", static_cast<unsigned char>(byte));
      result += escape;
    } else {
      if (byte == '"' || byte == '\\') result += '\\';
      result += byte;
    }
  }
  return result + '"';
}

std::string shown(const Words& texts) {
  std::string result;
  for (const std::string& text : texts) result += (result.empty() ? "" : " ") + shown(text);
  return result;
}

void require(bool has_worked, const std::string& action) {
  if (!has_worked) throw std::system_error(errno, std::generic_category(), "cannot " + action);
}

}  // namespace spry::calibrate
