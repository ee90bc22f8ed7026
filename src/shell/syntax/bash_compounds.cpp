// The part of Grammar that reads the compound commands and definitions that bash adds or widens.

#include "shell/syntax/grammar.hpp"

namespace spry::syntax {

bool Grammar::at_compound_command() const {
  const Keyword keyword = token().keyword;
  return at(TokenKind::open_parenthesis) || keyword == Keyword::select_word ||
         (keyword >= Keyword::open_brace && keyword <= Keyword::open_test);
}

const Node* Grammar::bash_compound_body() {
  const std::uint32_t first_line = line();
  if (at(Keyword::open_test)) return test_command();
  if (at(Keyword::open_brace)) return brace_group();
  if (accept(Keyword::select_word)) return word_loop(NodeKind::select_loop, {"select", first_line});
  if (accept(Keyword::for_word)) {
    const bool is_arithmetic = at(TokenKind::open_parenthesis) && input_.accept('(');
    return is_arithmetic ? arithmetic_loop({"for", first_line})
                         : word_loop(NodeKind::for_loop, {"for", first_line});
  }
  if (Expression expression; at(TokenKind::open_parenthesis) && input_.peek() == '(' &&
                             WordReader(work_, input_).try_expression(expression)) {
    auto* node = make<ArithmeticCommand>(NodeKind::arithmetic, input_.line());
    node->expression = expression;
    lexer_.advance();
    return node;
  }
  return compound_body();
}

const Node* Grammar::brace_group() {
  const Opener opener{"{", line()};
  lexer_.advance();
  const Node* body = list(opener);
  expect(Keyword::close_brace, opener);
  if (body != nullptr && body->braces < UINT8_MAX) ++unfinished(*body).braces;
  return body;
}

const Node* Grammar::keyword_function() {
  const Opener opener{"function", line()};
  lexer_.advance();
  if (!at(TokenKind::word)) {
    fail_expecting("a name", opener);
    return nullptr;
  }
  const Word name = lexer_.take_bash_word(Role::operand);
  return bash_function(name, opener.line, at(TokenKind::open_parenthesis) && lexer_.is_before(')'));
}

const Node* Grammar::bash_function(const Word& name, std::uint32_t first_line,
                                   bool has_parentheses) {
  auto* node = make<FunctionDefinition>(NodeKind::function_definition, first_line);
  node->name = name.source();
  node->has_valid_name = node->name.find_first_of("\\'\"$") == std::string_view::npos;
  if (has_parentheses) {
    lexer_.advance();
    if (!accept(TokenKind::close_parenthesis)) {
      ends_in_group_sign(node->name) ? fail_at_extended_pattern()
                                     : fail_expecting("\")\" to define a function");
    }
  }
  skip_to_command();
  node->body_line = line();
  if (!at_compound_command())
    fail_expecting("\"{\" or another compound command as the function's body");
  node->body = bash_command();
  return node;
}

const Node* Grammar::coprocess() {
  auto* node = make<Coprocess>(NodeKind::coprocess, line());
  lexer_.advance();
  lexer_.substitute_aliases();
  node->name = literal_word(work_, input_, "COPROC", false);
  const bool may_be_name = at(TokenKind::word) && (at(Keyword::none) || at(Keyword::time_word)) &&
                           !lexer_.at_assignment() && !lexer_.at_subscript();
  if (may_be_name) {
    const Word first = lexer_.take_bash_word(Role::argument);
    if (!at_compound_command()) {
      node->body = bash_simple_command(&first);
      // The command runs in another process, which must make its own substitutions.
      if (std::exchange(work_.has_process, false))
        node->body = wrap(NodeKind::substituting, node->line, node->body);
      return node;
    }
    node->name = first;
  }
  if (at(Keyword::function_word) || at(Keyword::coproc_word))
    fail_expecting("a command", {"coproc", node->line});
  node->body = bash_command();
  return node;
}

const Node* Grammar::word_loop(NodeKind kind, Opener opener) {
  if (!at(TokenKind::word)) {
    fail_expecting("a variable's name", opener);
    return nullptr;
  }
  const std::string_view name = lexer_.take_bash_word(Role::operand).source();
  auto* node = make<ForLoop>(kind, lexer_.end_of_word());
  node->name = name;
  if (accept(TokenKind::semicolon)) {
    node->words = all_arguments();
  } else {
    skip_newlines();
    const bool has_words = accept(Keyword::in_word);
    node->words = has_words ? for_words(opener) : all_arguments();
    if (has_words) accept(TokenKind::semicolon);
  }
  node->body = loop_body(opener);
  return node;
}

const Node* Grammar::arithmetic_loop(Opener opener) {
  auto* node = make<ArithmeticLoop>(NodeKind::arithmetic_loop, opener.line);
  node->start = loop_clause(';', opener);
  node->condition = loop_clause(';', opener);
  node->step = loop_clause(')', opener);
  if (!work_.failed() && !input_.accept(')'))
    work_.fail_unclosed(input_, "\"for ((\"", "\"))\"", opener.line);
  lexer_.advance();
  accept(TokenKind::semicolon);
  node->body = loop_body(opener);
  return node;
}

Expression Grammar::loop_clause(char closer, Opener opener) {
  if (work_.failed()) return {};
  lexer_.is_before(closer);
  const Expression clause = WordReader(work_, input_).expression(WordReader::ExpressionEnd::clause);
  if (input_.peek() == Input::end_of_input) {
    work_.fail_unclosed(input_, "\"for ((\"", "\"))\"", opener.line);
  } else if (!input_.accept(closer)) {
    work_.fail(input_, {}, {"expected three expressions, as in for ((start; condition; step))"});
  }
  const bool is_blank = clause.source().find_first_not_of(" \t") == std::string_view::npos;
  return is_blank ? Expression{literal_word(work_, input_, "1", true)} : clause;
}

const Node* Grammar::loop_body(Opener opener) {
  skip_to_command();
  if (!at(Keyword::open_brace)) return do_group(opener);
  lexer_.advance();
  const Node* body = list(opener);
  expect(Keyword::close_brace, opener);
  return body;
}

}  // namespace spry::syntax
