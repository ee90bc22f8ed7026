#include "shell/pattern/regex/quoting.hpp"

#include "shell/pattern/regex/bracket_reader.hpp"

namespace spry::regex {
namespace {

bool ends_in_open_bracket(std::string_view pattern) {
  for (std::size_t at = 0; at < pattern.size();) {
    const std::size_t length = pattern[at] == '['    ? bracket_length(pattern.substr(at))
                               : pattern[at] == '\\' ? 2
                                                     : 1;
    if (length == 0) return true;
    at += length;
  }
  return false;
}

}  // namespace

void append_quoted(Buffer& pattern, std::string_view text, std::string_view so_far) {
  if (ends_in_open_bracket(so_far)) return pattern.append(text);
  for (const char byte : text) {
    if (std::string_view(".[\\()*+?{|^$").find(byte) != std::string_view::npos) {
      pattern.push_back('\\');
    }
    pattern.push_back(byte);
  }
}

}  // namespace spry::regex
