#include "bench/running/command_line.hpp"

#include <glob.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "bench/support/failure.hpp"
#include "bench/support/strings.hpp"

namespace spry::bench {
namespace {

/// Keywords, and the built-ins of which there is no program.
constexpr std::string_view shell_only_words =
    " ! . : alias cd command eval exec exit export getopts hash read readonly set shift times trap "
    "type ulimit umask unalias unset wait { ";

bool is_one_of(char c, std::string_view set) { return set.find(c) != std::string_view::npos; }

struct Splitting {
  std::vector<std::string> words;
  char first_operator = '\0';
  bool may_be_pattern = false;
  bool expands_in_quotes = false;
  bool is_unclosed = false;
};

Splitting split_command(std::string_view command) {
  Splitting result;
  bool in_word = false;
  char quote = '\0';
  for (std::size_t at = 0; at < command.size(); ++at) {
    const char c = command[at];
    const bool is_operator = is_one_of(c, "|&;<>()$`*\n") || (!in_word && is_one_of(c, "~#"));
    if (quote == '\0' && is_operator && result.first_operator == '\0') result.first_operator = c;
    result.may_be_pattern |= quote == '\0' && is_one_of(c, "?[");
    result.expands_in_quotes |= quote == '"' && is_one_of(c, "$`");
    if (quote == '\0' && is_one_of(c, " \t\n")) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) result.words.emplace_back();
    if (c == quote) {
      quote = '\0';
    } else if (quote == '\0' && is_one_of(c, "'\"")) {
      quote = c;
    } else {
      const bool escapes = c == '\\' && quote != '\'' && at + 1 < command.size() &&
                           (quote == '\0' || is_one_of(command[at + 1], "\"\\$`"));
      result.words.back() += escapes ? command[++at] : c;
    }
  }
  result.is_unclosed = quote != '\0';
  return result;
}

bool matches_other_files(const std::string& word) {
  glob_t found{};
  const bool matches = glob(word.c_str(), 0, nullptr, &found) == 0 && found.gl_pathv[0] != word;
  globfree(&found);
  return matches;
}

}  // namespace

bool is_assignment(std::string_view word) {
  const std::size_t length = name_length(word);
  return length > 0 && word.substr(length).starts_with('=');
}

std::vector<std::string> split_quoted(std::string_view command) {
  Splitting split = split_command(command);
  if (split.is_unclosed) fail("{}: a quote is not closed", printable(command));
  return std::move(split.words);
}

std::vector<std::string> split_words(std::string_view command) {
  if (const char c = split_command(command).first_operator; c != '\0') {
    fail("{}: \"{}\" needs a shell; give --shell sh, or quote it", printable(command),
         printable({&c, 1}));
  }
  return split_quoted(command);
}

bool needs_shell(std::string_view command) {
  const Splitting split = split_command(command);
  const std::vector<std::string>& words = split.words;
  if (split.first_operator != '\0' || split.expands_in_quotes) return true;
  if (split.may_be_pattern && std::any_of(words.begin(), words.end(), matches_other_files)) {
    return true;
  }
  const auto name = std::find_if_not(words.begin(), words.end(), is_assignment);
  if (name == words.end()) return !words.empty();
  return shell_only_words.find(' ' + *name + ' ') != std::string_view::npos;
}

}  // namespace spry::bench
