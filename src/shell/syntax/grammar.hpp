#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "shell/syntax/lexer.hpp"
#include "shell/syntax/tree.hpp"
#include "shell/syntax/workspace.hpp"

namespace spry::syntax {

/// Builds commands by recursive descent. A command substitution gets a Grammar of its own.
class Grammar {
 public:
  Grammar(Workspace& workspace, Input& input)
      : work_(workspace), input_(input), lexer_(workspace, input) {}

  /// Reads one line's commands and here-documents; null if it has none.
  const Node* complete_command();
  bool at_end() const { return at(TokenKind::end); }

  /// Reads what follows an `opener` such as `$(` on `line`, up to and with the `)`.
  const Node* substitution(std::string_view opener, std::uint32_t line);

  /// Reads the text of backquotes. As in dash, what cannot continue the list is ignored.
  const Node* backquoted();

  /// bash reads the text only when it runs it, so text with an error is left for `eval`.
  const Node* bash_backquoted();

 private:
  /// The word or operator that began the construct being read.
  struct Opener {
    std::string_view text;
    std::uint32_t line;
  };

  /// Redirections in the order in which they were read.
  struct Redirections {
    Redirection* first = nullptr;
    Redirection* last = nullptr;

    void append(Redirection* redirection) {
      if (first == nullptr) first = redirection;
      if (last != nullptr) last->next = redirection;
      last = redirection;
    }
  };

  // Lists and simple commands: grammar.cpp.
  const Node* optional_list();
  const Node* list(Opener opener);
  bool push_list_item();
  const Node* finish_list(std::size_t mark, std::uint32_t line);
  const Node* and_or();
  const Node* pipeline();
  const Node* command();
  const Node* simple_command();
  const Node* function_definition(const Simple& start);
  void read_redirection(Redirections& redirections);
  void skip_newlines();
  void skip_to_command();
  void skip_to_keyword(std::initializer_list<Keyword> wanted);

  // Compound commands: compound_commands.cpp.
  const Node* compound_command();
  const Node* compound_body();
  const Node* subshell(Opener opener);
  const Node* conditional(Opener opener);
  const Node* loop(Opener opener, bool until);
  const Node* for_loop(Opener opener);
  std::span<const Word> for_words(Opener opener);
  std::span<const Word> all_arguments();
  const Node* do_group(Opener opener);
  const Node* case_clause(Opener opener);
  std::span<const Word> case_patterns(Opener opener);
  void expect(Keyword keyword, Opener opener);

  // bash's pipelines and simple commands: bash_commands.cpp.
  const Node* bash_pipeline();
  const Node* bash_stages();
  const Node* with_errors_piped(const Node* stage);
  const Node* bash_command();
  const Node* bash_simple_command(const Word* name);
  void read_bash_arguments(Simple& node, Redirections& redirections, Role role);
  void read_bash_target(Redirection& redirection);

  // bash's other commands: bash_compounds.cpp.
  const Node* bash_compound_body();
  bool at_compound_command() const;
  const Node* brace_group();
  const Node* keyword_function();
  const Node* bash_function(const Word& name, std::uint32_t first_line, bool has_parentheses);
  const Node* coprocess();
  const Node* word_loop(NodeKind kind, Opener opener);
  const Node* arithmetic_loop(Opener opener);
  Expression loop_clause(char closer, Opener opener);
  const Node* loop_body(Opener opener);

  // `[[ ]]`: test_expressions.cpp.
  const Node* test_command();
  const Test* test_chain(Test::Kind kind, Opener opener);
  const Test* test_term(Opener opener);
  const Test* test_comparison(Opener opener);
  void read_test_sign(Test& test, Opener opener);
  Expression test_operand(Opener opener);

  // Messages: diagnostics.cpp.
  [[gnu::cold]] void fail_expecting(std::string_view expected, Opener opener = {});
  [[gnu::cold]] void fail_expecting(Keyword expected, Opener opener);
  [[gnu::cold]] void fail_with(std::initializer_list<std::string_view> message);
  [[gnu::cold]] void fail_at_parenthesis(const Simple& command);
  [[gnu::cold]] void fail_at_redirection_target(RedirectionKind kind);
  [[gnu::cold]] void fail_bash_feature(std::string_view feature);
  [[gnu::cold]] void fail_at_extended_pattern();
  std::string describe_token() const;

  const Token& token() const { return lexer_.token(); }
  std::uint32_t line() const { return token().place.line; }
  bool at(TokenKind kind) const { return token().kind == kind; }
  bool at(Keyword keyword) const { return token().keyword == keyword; }

  Word take_word(Role role) {
    return work_.is_bash ? lexer_.take_bash_word(role) : lexer_.take_word();
  }

  /// Only the grammar changes a node, and only before it returns the command.
  template <typename T>
  static T& unfinished(const T& node) {
    return const_cast<T&>(node);
  }

  template <typename Kind>
  bool accept(Kind kind) {
    if (!at(kind)) return false;
    lexer_.advance();
    return true;
  }

  template <typename T>
  T* make(NodeKind kind, std::uint32_t line) {
    T* node = work_.arena.make<T>();
    node->kind = kind;
    node->line = line;
    return node;
  }

  const Node* wrap(NodeKind kind, std::uint32_t line, const Node* body) {
    auto* wrapper = make<Wrapper>(kind, line);
    wrapper->body = body;
    return wrapper;
  }

  Workspace& work_;
  Input& input_;
  Lexer lexer_;
};

}  // namespace spry::syntax
