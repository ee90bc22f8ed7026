#include "shell/interactive/completion.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <span>

#include "base/utf8.hpp"
#include "shell/builtins/builtin.hpp"
#include "shell/state/listing.hpp"
#include "shell/syntax/keywords.hpp"
#include "sys/access.hpp"

namespace spry::interactive {
namespace {

using Names = std::vector<std::string>;
constexpr std::size_t npos = std::string_view::npos;

bool is_among(char c, std::string_view set) { return set.find(c) != npos; }
bool is_control(char c) { return static_cast<unsigned char>(c) < ' ' || c == '\x7F'; }

/// The unfinished word at the end of a line. The parser is no help with half a command.
class LastWord {
 public:
  LastWord(state::Variables& variables, std::string_view line)
      : variables_(variables), rest_(line) {
    while (!rest_.empty()) step();
  }

  bool names_command() const { return expects_command_ && !is_redirected_ && !is_assignment_; }

  std::string text;  // With quotes removed, and a tilde and plain variables replaced.
  char open_quote = 0;
  bool is_variable = false;  // Then `text` is the start of a name.

 private:
  char take() { return std::exchange(rest_, rest_.substr(1))[0]; }

  void step() {
    const char c = take();
    if (open_quote != 0 && c == open_quote) {
      open_quote = 0;
    } else if (open_quote == '\'') {
      text += c;
    } else if (c == '\\' && !rest_.empty() && (open_quote == 0 || is_among(rest_[0], "$`\"\\"))) {
      text += take();
    } else if (c == '$') {
      read_variable();
    } else if (open_quote != 0) {
      text += c;
    } else {
      step_unquoted(c);
    }
  }

  void step_unquoted(char c) {
    if (c == '\'' || c == '"') {
      open_quote = c;
    } else if (is_among(c, " \t\n;&|()`<>")) {
      end_word();
      if (is_among(c, "<>")) is_redirected_ = true;
      if (is_among(c, "\n;&|(`") && !is_redirected_) expects_command_ = true;
    } else if (c == '=' && (is_name(text) || text.starts_with('-'))) {
      is_assignment_ = true;
      text.clear();
    } else if (c == '~' && text.empty() && rest_.starts_with('/')) {
      text = variables_.get("HOME").value_or("~");
    } else {
      text += c;
    }
  }

  void read_variable() {
    const std::string_view name = rest_.substr(0, name_length(rest_));
    rest_.remove_prefix(name.size());
    is_variable = rest_.empty();
    if (is_variable) {
      text = name;
    } else {
      text += variables_.get(name).value_or("");
    }
  }

  void end_word() {
    if (text.empty() && !is_assignment_) return;
    const bool introduces_command = is_assignment_ ||
                                    (syntax::is_keyword(text) && text != "for" && text != "case") ||
                                    text == "command" || text == "exec";
    if (!std::exchange(is_redirected_, false) && !introduces_command) expects_command_ = false;
    is_assignment_ = false;
    text.clear();
  }

  state::Variables& variables_;
  std::string_view rest_;
  bool expects_command_ = true;
  bool is_redirected_ = false;
  bool is_assignment_ = false;
};

enum class Wanted : std::uint8_t { files, programs, programs_and_folders };

void add_entries(Names& names, const state::State& state, const std::string& folder,
                 std::string_view prefix, Wanted wanted) {
  const int base = state.directory.handle();
  state::Listing listing(base, folder.empty() ? "." : folder.c_str());
  while (const auto entry = listing.next()) {
    const std::string_view name = entry->name;
    const bool is_hidden = name == "." || name == ".." ? prefix != ".." : prefix.empty();
    if (!name.starts_with(prefix) || (name[0] == '.' && is_hidden)) continue;
    const std::string path = concatenate({folder, name});
    struct stat status {};
    if (entry->may_be_directory && fstatat(base, path.c_str(), &status, 0) == 0 &&
        S_ISDIR(status.st_mode)) {
      if (wanted != Wanted::programs) names.push_back(concatenate({name, "/"}));
    } else if (wanted == Wanted::files || sys::check_access(base, path.c_str(), X_OK, 0) == 0) {
      names.emplace_back(name);
    }
  }
}

void add_commands(Names& names, state::State& state, std::string_view prefix) {
  const auto offer = [&](std::string_view name) {
    if (name.starts_with(prefix)) names.emplace_back(name);
  };
  for (const builtins::Builtin& builtin : builtins::all()) {
    if (builtin.is_enabled(state)) offer(builtin.name);
  }
  for (const auto& alias : state.aliases.all()) offer(alias.name);
  state.commands.for_each([&](const state::Command& command) {
    if (command.function().body != nullptr) offer(command.name);
  });
  for (std::string_view list = state.variables.get("PATH").value_or(""); !list.empty();) {
    const std::string_view folder = list.substr(0, list.find(':'));
    list.remove_prefix(std::min(folder.size() + 1, list.size()));
    add_entries(names, state, folder.empty() ? "" : concatenate({folder, "/"}), prefix,
                Wanted::programs);
  }
}

Names find_choices(state::State& state, const LastWord& word, std::string_view prefix) {
  Names names;
  const std::string folder = word.text.substr(0, word.text.size() - prefix.size());
  if (word.is_variable) {
    for (const state::Variable* variable : state.variables.sorted()) {
      if (variable->name.starts_with(prefix)) names.emplace_back(variable->name);
    }
  } else if (!word.names_command()) {
    add_entries(names, state, folder, prefix, Wanted::files);
  } else {
    if (folder.empty()) add_commands(names, state, prefix);
    if (names.empty()) add_entries(names, state, folder, prefix, Wanted::programs_and_folders);
  }
  std::sort(names.begin(), names.end());
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

/// What two names share, in whole characters.
std::string_view common_start(std::string_view a, std::string_view b) {
  std::size_t size = 0;
  while (size < a.size()) {
    const std::size_t length = utf8::decode(a.substr(size)).length;
    if (a.substr(size, length) != b.substr(size, length)) break;
    size += length;
  }
  return a.substr(0, size);
}

std::string quote_for_place(std::string_view text, char open_quote) {
  const std::string_view special = open_quote == '"' ? "$`\"\\" : " !\"#$&'()*;<=>?[\\]^`{|}~";
  std::string quoted;
  for (const char c : text) {
    if (open_quote == '\'') {
      quoted += c == '\'' ? std::string_view("'\\''") : std::string_view(&c, 1);
    } else if (open_quote == 0 && is_control(c)) {
      quoted += shell_quoted({&c, 1});
    } else {
      if (is_among(c, special)) quoted += '\\';
      quoted += c;
    }
  }
  return quoted;
}

std::string add_every_choice(const LastWord& word, std::string_view prefix, const Names& choices) {
  std::string text = quote_for_place(choices[0].substr(prefix.size()), word.open_quote);
  if (word.open_quote != 0) text += word.open_quote;
  const std::string folder = word.text.substr(0, word.text.size() - prefix.size());
  for (const std::string& choice : std::span(choices).subspan(1)) {
    text += (word.is_variable ? " $" : " ") + quote_for_place(folder + choice, 0);
  }
  return text + ' ';
}

}  // namespace

Completion complete(state::State& state, std::string_view line) {
  const LastWord word(state.variables, line);
  const std::string_view prefix = std::string_view(word.text).substr(word.text.rfind('/') + 1);
  Completion result{{}, {}, find_choices(state, word, prefix)};
  if (result.choices.empty()) return result;
  result.every_choice = add_every_choice(word, prefix, result.choices);
  const std::string_view shared = common_start(result.choices.front(), result.choices.back());
  result.addition =
      quote_for_place(shared.substr(std::min(prefix.size(), shared.size())), word.open_quote);
  if (result.choices.size() == 1 && !shared.ends_with('/') && !word.is_variable) {
    if (word.open_quote != 0) result.addition += word.open_quote;
    result.addition += ' ';
  }
  return result;
}

std::string arrange_choices(const std::vector<std::string>& choices, std::size_t screen_width) {
  constexpr std::size_t most_shown = 200;
  const std::size_t count = std::min(choices.size(), most_shown);
  std::size_t width = 1;
  for (std::size_t i = 0; i < count; ++i) {
    width = std::max(width, utf8::count_characters(choices[i]) + 2);
  }
  const std::size_t columns = std::max<std::size_t>(screen_width / width, 1);
  const std::size_t rows = (count + columns - 1) / columns;
  std::string text;
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t i = row; i < count; i += rows) {
      for (const char c : choices[i]) text += is_control(c) ? '?' : c;
      if (i + rows < count) text.append(width - utf8::count_characters(choices[i]), ' ');
    }
    text += '\n';
  }
  const auto left_out = static_cast<std::int64_t>(choices.size() - count);
  return left_out == 0 ? text : concatenate({text, "and ", Decimal(left_out), " more\n"});
}

}  // namespace spry::interactive
