#include "shell/interactive/last_word.hpp"

#include <algorithm>
#include <string>

namespace spry::interactive {
namespace {

constexpr std::string_view between_words = " \t\n;&|<>()";

std::size_t word_length(std::string_view text) {
  std::string closers;
  std::size_t at = 0;
  for (; at < text.size(); ++at) {
    const char c = text[at];
    const char closer = closers.empty() ? '\0' : closers.back();
    if (closer == '\0' && between_words.find(c) != std::string_view::npos) break;
    if (closer != '\0' && c == closer) {
      closers.pop_back();
    } else if (closer == '\'') {
      continue;
    } else if (c == '\\') {
      ++at;
    } else if (text.substr(at).starts_with("$(") || text.substr(at).starts_with("${")) {
      closers += text[++at] == '(' ? ')' : '}';
    } else if (c == '"' || c == '`' || (c == '\'' && closer != '"')) {
      closers += c;
    } else if (c == '(' && closer == ')') {
      closers += ')';
    }
  }
  return std::min(at, text.size());
}

}  // namespace

std::string_view last_word(std::string_view command) {
  std::string_view word;
  for (;;) {
    command.remove_prefix(std::min(command.find_first_not_of(between_words), command.size()));
    if (command.empty()) return word;
    const bool is_comment = command[0] == '#';
    if (!is_comment) word = command.substr(0, word_length(command));
    command.remove_prefix(is_comment ? std::min(command.find('\n'), command.size()) : word.size());
  }
}

}  // namespace spry::interactive
