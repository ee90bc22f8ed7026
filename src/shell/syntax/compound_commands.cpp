// The part of Grammar that reads compound commands.

#include "base/text.hpp"
#include "shell/syntax/grammar.hpp"
#include "shell/syntax/list_marks.hpp"

namespace spry::syntax {

std::span<const Word> Grammar::all_arguments() {
  auto* part = work_.arena.make<Part>();
  part->kind = PartKind::parameter;
  part->parameter = Parameter::at;
  part->quoted = true;
  part->bytes = "@";
  part->size = 1;
  return {work_.arena.make<Word>(word_of(*part)), 1};
}

const Node* Grammar::compound_command() {
  const std::uint32_t first_line = line();
  const Node* body = work_.nested(
      input_, [this] { return work_.is_bash ? bash_compound_body() : compound_body(); });
  lexer_.substitute_aliases();
  if (!at(TokenKind::redirection)) return body;
  const std::uint32_t redirections_line = line();
  Redirections redirections;
  while (at(TokenKind::redirection)) read_redirection(redirections);
  lexer_.forget_keyword();  // One may follow another, but not a file name.
  auto* node =
      make<Redirected>(NodeKind::redirected, work_.is_bash ? redirections_line : first_line);
  node->body = body;
  node->redirections = redirections.first;
  return node;
}

const Node* Grammar::compound_body() {
  const std::uint32_t first_line = line();
  if (accept(Keyword::if_word)) return conditional({"if", first_line});
  if (accept(Keyword::case_word)) return case_clause({"case", first_line});
  if (accept(Keyword::for_word)) return for_loop({"for", first_line});
  if (accept(Keyword::while_word)) return loop({"while", first_line}, false);
  if (accept(Keyword::until_word)) return loop({"until", first_line}, true);
  if (accept(TokenKind::open_parenthesis)) return subshell({"(", first_line});
  if (accept(Keyword::open_brace)) {
    const Node* body = list({"{", first_line});
    expect(Keyword::close_brace, {"{", first_line});
    return body;
  }
  fail_expecting("a command");
  return nullptr;
}

const Node* Grammar::subshell(Opener opener) {
  const Node* body = list(opener);
  const std::uint32_t last_line = line();
  if (!accept(TokenKind::close_parenthesis)) fail_expecting("\")\"", opener);
  return wrap(NodeKind::subshell, work_.is_bash ? last_line : opener.line, body);
}

const Node* Grammar::conditional(Opener opener) {
  const Node* first = nullptr;
  const Node** branch = &first;
  std::uint32_t branch_line = opener.line;
  do {
    auto* node = make<Conditional>(NodeKind::conditional, branch_line);
    node->condition = list(opener);
    expect(Keyword::then_word, opener);
    node->consequent = list(opener);
    *std::exchange(branch, &node->otherwise) = node;
    branch_line = line();
  } while (accept(Keyword::elif_word));
  if (accept(Keyword::else_word)) *branch = list(opener);
  expect(Keyword::fi_word, opener);
  return first;
}

const Node* Grammar::loop(Opener opener, bool until) {
  auto* node = make<Loop>(NodeKind::loop, opener.line);
  node->until = until;
  node->condition = list(opener);
  node->body = do_group(opener);
  return node;
}

const Node* Grammar::for_loop(Opener opener) {
  auto* node = make<ForLoop>(NodeKind::for_loop, opener.line);
  if (at(TokenKind::open_parenthesis)) fail_bash_feature("the arithmetic loop, for ((...)),");
  if (token().follows_blank_alias) lexer_.substitute_any_aliases();
  if (!token().is_plain || !is_name(token().text)) {
    fail_expecting("a variable's name", opener);
    return nullptr;
  }
  node->name = work_.arena.copy(token().text);
  lexer_.advance();
  skip_to_keyword({Keyword::in_word, Keyword::do_word});
  node->words = accept(Keyword::in_word) ? for_words(opener) : all_arguments();
  accept(TokenKind::semicolon);
  skip_to_keyword({Keyword::do_word});
  node->body = do_group(opener);
  return node;
}

std::span<const Word> Grammar::for_words(Opener opener) {
  const std::size_t mark = work_.items.size();
  while (at(TokenKind::word)) work_.items.push(take_word(Role::argument));
  if (!at(TokenKind::semicolon) && !at(TokenKind::newline)) {
    fail_expecting("\";\" or a newline, then \"do\",", opener);
  }
  return work_.items.move_to<Word>(work_.arena, mark);
}

const Node* Grammar::do_group(Opener opener) {
  expect(Keyword::do_word, opener);
  const Node* body = list(opener);
  expect(Keyword::done_word, opener);
  return body;
}

const Node* Grammar::case_clause(Opener opener) {
  if (!at(TokenKind::word)) {
    fail_expecting("a word", opener);
    return nullptr;
  }
  auto* node = make<CaseClause>(NodeKind::case_clause, opener.line);
  node->subject = take_word(Role::operand);
  if (work_.is_bash) {
    node->line = lexer_.end_of_word();
    mark_as_tested(node->subject);
  }
  skip_to_keyword({Keyword::in_word});
  expect(Keyword::in_word, opener);
  const std::size_t mark = work_.items.size();
  for (skip_newlines(); !at(Keyword::esac_word) && !at_end(); skip_newlines()) {
    const std::span<const Word> patterns = case_patterns(opener);
    const Node* body = optional_list();
    work_.items.push(CaseClause::Item{patterns, body, at(TokenKind::case_fallthrough),
                                      at(TokenKind::case_test_next)});
    if (accept(TokenKind::case_break)) {
      if (at(TokenKind::ampersand)) fail_bash_feature("\";;&\"");
    } else if (!accept(TokenKind::case_fallthrough) && !accept(TokenKind::case_test_next) &&
               !at(Keyword::esac_word)) {
      fail_expecting(R"(";;" or "esac")", opener);
    }
  }
  node->items = work_.items.move_to<CaseClause::Item>(work_.arena, mark);
  expect(Keyword::esac_word, opener);
  return node;
}

std::span<const Word> Grammar::case_patterns(Opener opener) {
  const std::size_t mark = work_.items.size();
  accept(TokenKind::open_parenthesis);
  do {
    if (at(TokenKind::word)) {
      work_.items.push(take_word(Role::operand));
    } else {
      fail_expecting("a pattern", opener);
    }
  } while (accept(TokenKind::pipe));
  if (at(TokenKind::open_parenthesis)) fail_at_extended_pattern();
  if (!accept(TokenKind::close_parenthesis)) fail_expecting("\")\" after a pattern", opener);
  return work_.items.move_to<Word>(work_.arena, mark);
}

void Grammar::expect(Keyword keyword, Opener opener) {
  if (!accept(keyword)) fail_expecting(keyword, opener);
}

}  // namespace spry::syntax
