#include <algorithm>

#include "shell/builtins/all.hpp"
#include "shell/builtins/completion_names.hpp"
#include "shell/builtins/navigation.hpp"
#include "shell/builtins/support.hpp"
#include "shell/builtins/word_list.hpp"
#include "shell/expand/pathnames.hpp"
#include "shell/expand/pattern_options.hpp"
#include "shell/pattern/glob.hpp"

namespace spry::builtins {
namespace {

std::string without_quotes(std::string_view word) {
  std::string text;
  // bash takes a quote at the start to be open already.
  char quote = word.starts_with('\'') || word.starts_with('"') ? word[0] : '\0';
  for (std::size_t at = 0; at < word.size(); ++at) {
    const char byte = word[at];
    if (byte == '\\' && quote != '\'' && at + 1 < word.size()) {
      text += word[++at];
    } else if (quote == 0 ? byte == '\'' || byte == '"' : byte == quote) {
      quote = quote == 0 ? byte : '\0';
    } else {
      text += byte;
    }
  }
  return text;
}

/// One run of `compgen`.
class Generator {
 public:
  Generator(Context& context, const state::CompletionRule& rule, std::string_view word)
      : context_(context), variables_(context.state.variables), rule_(rule), word_(word) {}

  Result run() {
    for (unsigned bit = 0; rule_.actions >> bit != 0; ++bit) {
      if ((rule_.actions >> bit & 1U) != 0) add(static_cast<Action>(bit));
    }
    if (const auto& pattern = rule_.text('G')) add_pathnames(*pattern);
    if (const auto& list = rule_.text('W'); list && !add_words(*list)) return failure();
    if (const auto& function = rule_.text('F')) {
      if (const Result result = add_replies(*function); result.flow != state::Flow::next)
        return result;
    }
    if (const auto& command = rule_.text('C'); command && !add_lines(*command)) return failure();
    if (const auto& pattern = rule_.text('X'); pattern && !pattern->empty()) filter(*pattern);
    for (std::string& name : names_)
      name = concatenate({rule_.text('P').value_or(""), name, rule_.text('S').value_or("")});
    if (has_option("plusdirs") || (has_option("dirnames") && names_.empty()))
      add(Action::directory);
    if (has_option("default") && names_.empty()) add(Action::file);
    for (const std::string& name : names_) print(context_, {name, "\n"});
    return names_.empty() ? 1 : 0;
  }

 private:
  bool has_option(std::string_view name) const {
    return (rule_.options & completion_option_bit(name)) != 0;
  }

  Result failure() {
    const state::Flow flow = context_.expander.failure_of_command();
    return {context_.state.status, flow};
  }

  /// Only the names that the shell itself keeps are compared without the word's quotes.
  void add(Action action) {
    using enum Action;
    const bool is_from_system = action == command || action == file || action == directory ||
                                action == user || action == group || action == service;
    add_completions(context_, action, is_from_system ? std::string(word_) : without_quotes(word_),
                    names_);
  }

  void add_pathnames(std::string_view pattern) {
    Arena arena;
    std::vector<std::string_view> paths;
    if (expand::is_pathname_pattern(pattern, context_.state)) {
      expand::expand_pathnames(pattern, context_.state, arena, paths);
    } else if (const std::string path(pattern::Glob::compile(arena, pattern, false)->literal());
               context_.io.access(path.c_str(), F_OK) == 0) {
      names_.push_back(path);
    }
    names_.insert(names_.end(), paths.begin(), paths.end());
  }

  bool add_words(std::string_view list) {
    std::vector<std::string> words;
    if (!expand_word_list(context_, list, words)) return false;
    const std::string prefix = without_quotes(word_);
    for (std::string& word : words) {
      if (word.starts_with(prefix)) names_.push_back(std::move(word));
    }
    return true;
  }

  /// There is no line being edited, so the variables describe an empty one.
  void describe_line() {
    variables_.assign(variables_["COMP_LINE"], std::string_view(""));
    for (const char* name : {"COMP_POINT", "COMP_TYPE", "COMP_KEY"})
      variables_.assign(variables_[name], std::int64_t{0});
    variables_.assign(variables_["COMP_CWORD"], std::int64_t{-1});
    variables_.clear_array(variables_["COMP_WORDS"]);
  }

  void forget_line() {
    for (const char* name :
         {"COMP_LINE", "COMP_POINT", "COMP_TYPE", "COMP_KEY", "COMP_CWORD", "COMP_WORDS"}) {
      variables_.unset(variables_[name]);
    }
  }

  std::string call_of(std::string_view command) const {
    return concatenate({command, " compgen ", shell_quoted(word_), " ''"});
  }

  Result add_replies(std::string_view function) {
    context_.complain({"warning: -F option may not work as you expect"});
    const state::Command* command = context_.state.commands.find(function);
    if (command == nullptr || command->function().body == nullptr) {
      context_.complain({"function `", function, "' not found"});
      return 1;
    }
    describe_line();
    const Result result = context_.evaluator.evaluate(call_of(shell_quoted(function)));
    forget_line();
    state::Variable& replies = variables_["COMPREPLY"];
    if (const state::IndexedArray* array = replies.indexed_array()) {
      array->for_each([&](std::int64_t /*index*/, const state::Element& element) {
        state::Element::Digits digits;
        names_.emplace_back(element.text(digits));
      });
    } else if (replies.value().is_set()) {
      names_.emplace_back(replies.value().text());
    }
    variables_.unset(replies);
    return result;
  }

  bool add_lines(std::string_view command) {
    context_.complain({"warning: -C option may not work as you expect"});
    std::vector<std::string> output;
    const std::string text =
        concatenate({"\"$(export COMP_LINE= COMP_POINT=0 COMP_TYPE=0 COMP_KEY=0; eval ",
                     shell_quoted(call_of(command)), ")\""});
    if (!expand_word_list(context_, text, output)) return false;
    for (std::string_view rest = output[0]; !rest.empty();) {
      if (const std::string_view line = take_until(rest, '\n'); !line.empty())
        names_.emplace_back(line);
    }
    return true;
  }

  /// `&` stands for the word, and a leading `!` keeps what matches.
  void filter(std::string_view text) {
    const pattern::GlobOptions options =
        expand::pattern_options(context_.state, expand::PatternUse::match);
    const bool keeps = text[0] == '!' && !(options.extended && text.starts_with("!("));
    Buffer pattern;
    for (std::size_t at = keeps ? 1 : 0; at < text.size(); ++at) {
      if (text[at] == '&') {
        pattern::append_quoted(pattern, word_);
        continue;
      }
      if (text[at] == '\\' && at + 1 < text.size()) pattern.push_back(text[at++]);
      pattern.push_back(text[at]);
    }
    Arena arena;
    const pattern::Glob& glob = *pattern::Glob::compile(arena, pattern.view(), options);
    std::erase_if(names_, [&](const std::string& name) { return glob.matches(name) != keeps; });
  }

  Context& context_;
  state::Variables& variables_;
  const state::CompletionRule& rule_;
  std::string_view word_;
  std::vector<std::string> names_;
};

}  // namespace

Result run_compgen(Context& context, Arguments arguments) {
  const auto request = read_completion_request(context, arguments, "");
  if (!request) return state::status_error;
  if (!request->has_rule) return 0;
  return Generator(context, request->rule, request->operands.empty() ? "" : request->operands[0])
      .run();
}

}  // namespace spry::builtins
