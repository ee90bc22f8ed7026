#include "shell/syntax/grammar.hpp"

#include "base/text.hpp"
#include "shell/syntax/special_builtins.hpp"

namespace spry::syntax {
namespace {

bool ends_list(const Token& token) {
  using enum TokenKind;
  return token.keyword >= Keyword::close_brace || token.kind == end ||
         token.kind == close_parenthesis || token.kind == case_break ||
         token.kind == case_fallthrough || token.kind == case_test_next;
}

void note_bash_keyword(Suspects& suspects, std::string_view name, std::uint32_t line) {
  if (name == "function") suspects.function = line;
  if (name == "select") suspects.select = line;
  if (name == "[[") suspects.double_bracket = line;
}

}  // namespace

const Node* Grammar::complete_command() {
  lexer_.advance();
  lexer_.substitute_aliases();
  const std::size_t mark = work_.items.size();
  const std::uint32_t first_line = line();
  while (!at(TokenKind::newline) && !at_end()) {
    if (push_list_item()) {
      lexer_.substitute_aliases();
    } else if (!at(TokenKind::newline) && !at_end()) {
      fail_expecting("the end of the command");
    }
  }
  if (at(TokenKind::newline)) {
    lexer_.finish_line();
  } else if (work_.is_bash) {
    lexer_.read_documents();
  }
  return finish_list(mark, first_line);
}

const Node* Grammar::substitution(std::string_view opener, std::uint32_t line) {
  const Restore context(work_.context, SyntaxError::Context::substitution);
  const Restore in_document(work_.in_document, false);
  lexer_.enter_substitution();
  lexer_.advance();
  const Node* body = optional_list();
  if (!at(TokenKind::close_parenthesis)) fail_expecting("\")\"", {opener, line});
  if (work_.is_bash) lexer_.leave_substitution();
  return body;
}

const Node* Grammar::backquoted() {
  lexer_.advance();
  return optional_list();
}

const Node* Grammar::optional_list() {
  const std::size_t mark = work_.items.size();
  skip_to_command();
  const std::uint32_t first_line = line();
  while (!ends_list(token()) && (push_list_item() || at(TokenKind::newline))) skip_to_command();
  return finish_list(mark, first_line);
}

const Node* Grammar::list(Opener opener) {
  const Node* commands = optional_list();
  if (commands == nullptr) fail_expecting("a command", opener);
  return commands;
}

/// Reads an and-or list, and returns whether a `;` or `&` ended it.
bool Grammar::push_list_item() {
  const std::uint32_t first_line = line();
  const Node* item = and_or();
  if (at(TokenKind::ampersand)) item = wrap(NodeKind::background, first_line, item);
  if (work_.is_bash && item != nullptr) unfinished(*item).ends_line = at(TokenKind::newline);
  work_.items.push(item);
  return accept(TokenKind::semicolon) || accept(TokenKind::ampersand);
}

const Node* Grammar::finish_list(std::size_t mark, std::uint32_t line) {
  const Nodes commands = work_.items.since<const Node*>(mark);
  if (commands.size() <= 1) {
    work_.items.truncate(mark);
    return commands.empty() ? nullptr : commands[0];
  }
  auto* sequence = make<Sequence>(NodeKind::sequence, line);
  sequence->commands = work_.items.move_to<const Node*>(work_.arena, mark);
  return sequence;
}

const Node* Grammar::and_or() {
  const std::uint32_t first_line = line();
  const Node* first = pipeline();
  if (!at(TokenKind::and_if) && !at(TokenKind::or_if)) return first;
  const std::size_t mark = work_.items.size();
  work_.items.push(AndOr::Link{first, false});
  while (at(TokenKind::and_if) || at(TokenKind::or_if)) {
    const bool after_success = at(TokenKind::and_if);
    lexer_.advance();
    skip_to_command();
    work_.items.push(AndOr::Link{pipeline(), after_success});
  }
  auto* node = make<AndOr>(NodeKind::and_or, first_line);
  node->links = work_.items.move_to<AndOr::Link>(work_.arena, mark);
  return node;
}

const Node* Grammar::pipeline() {
  if (work_.is_bash) return bash_pipeline();
  const std::uint32_t first_line = line();
  const bool negated = accept(Keyword::bang);
  if (negated) lexer_.substitute_aliases();
  const Node* result = command();
  if (at(TokenKind::pipe)) {
    const std::size_t mark = work_.items.size();
    work_.items.push(result);
    while (accept(TokenKind::pipe)) {
      if (at(TokenKind::ampersand)) fail_bash_feature("\"|&\"");
      skip_to_command();
      work_.items.push(command());
    }
    auto* node = make<Pipeline>(NodeKind::pipeline, first_line);
    node->stages = work_.items.move_to<const Node*>(work_.arena, mark);
    result = node;
  }
  return negated ? wrap(NodeKind::negation, first_line, result) : result;
}

const Node* Grammar::command() {
  const bool is_simple = at(TokenKind::word) ? at(Keyword::none) : at(TokenKind::redirection);
  return is_simple ? simple_command() : compound_command();
}

const Node* Grammar::simple_command() {
  auto* node = make<Simple>(NodeKind::simple, line());
  Redirections redirections;
  const std::size_t mark = work_.items.size();
  for (;; lexer_.substitute_any_aliases()) {
    if (at(TokenKind::redirection)) {
      read_redirection(redirections);
    } else if (at(TokenKind::word) && lexer_.at_assignment()) {
      work_.items.push(lexer_.take_assignment());
    } else {
      break;
    }
  }
  node->assignments = work_.items.move_to<Assignment>(work_.arena, mark);
  if (token().is_plain) note_bash_keyword(work_.suspects, token().text, line());
  while (at(TokenKind::word) || at(TokenKind::redirection)) {
    if (at(TokenKind::word)) {
      work_.items.push(lexer_.take_word());
    } else {
      read_redirection(redirections);
    }
    if (token().follows_blank_alias) lexer_.substitute_any_aliases();
  }
  node->words = work_.items.move_to<Word>(work_.arena, mark);
  node->redirections = redirections.first;
  return at(TokenKind::open_parenthesis) ? function_definition(*node) : node;
}

const Node* Grammar::function_definition(const Simple& start) {
  if (start.words.size() != 1 || !start.assignments.empty() || start.redirections != nullptr) {
    fail_at_parenthesis(start);
    return nullptr;
  }
  auto* node = make<FunctionDefinition>(NodeKind::function_definition, start.line);
  const Word& word = start.words[0];
  if (word.count == 1 && word.first->kind == PartKind::literal && !word.first->quoted) {
    node->name = word.first->text();
  }
  lexer_.advance();
  if (!at(TokenKind::close_parenthesis)) {
    fail_expecting("\")\" to define a function");
  } else if (!is_name(node->name)) {
    fail_with({"bad function name; expected only letters, digits and \"_\"; any other character",
               bash_feature_hint});
  } else if (is_special_builtin(node->name) && node->name != "source") {
    fail_with({"bad function name: \"", node->name, "\" is a special built-in"});
  }
  lexer_.advance();
  skip_to_command();
  node->body = work_.nested(input_, [this] { return command(); });
  return node;
}

void Grammar::read_redirection(Redirections& redirections) {
  auto* redirection = work_.arena.make<Redirection>();
  redirection->kind = token().redirection;
  redirection->descriptor = token().descriptor;
  const bool strips_tabs = token().strips_tabs;
  redirection->variable = token().variable;
  redirections.append(redirection);
  lexer_.advance();
  if (redirection->kind == RedirectionKind::here_document && at(TokenKind::word)) {
    lexer_.take_delimiter(*redirection, strips_tabs);
  } else if (work_.is_bash) {
    read_bash_target(*redirection);
  } else if (at(TokenKind::word)) {
    redirection->target = lexer_.take_word();
  } else {
    fail_at_redirection_target(redirection->kind);
  }
}

void Grammar::skip_newlines() {
  while (at(TokenKind::newline)) lexer_.advance();
}

/// An alias may be empty or start with a newline, so the two steps alternate.
void Grammar::skip_to_command() {
  do {
    skip_newlines();
    lexer_.substitute_aliases();
  } while (at(TokenKind::newline));
}

void Grammar::skip_to_keyword(std::initializer_list<Keyword> wanted) {
  do {
    skip_to_command();
  } while (lexer_.substitute_unwanted_keyword(wanted));
}

}  // namespace spry::syntax
