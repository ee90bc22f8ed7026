// The part of Grammar that reads the pipelines and simple commands of bash's dialect.

#include "shell/syntax/grammar.hpp"
#include "shell/syntax/renumbering.hpp"

namespace spry::syntax {
namespace {

Role role_of_arguments(const Word& name) {
  if (name.has_source || name.count != 1) return Role::argument;
  const std::string_view text = name.first->text();
  if (text == "local" || text == "declare" || text == "export" || text == "readonly" ||
      text == "typeset") {
    return Role::declaration;
  }
  return text == "eval" || text == "let" || text == "alias" ? Role::evaluated : Role::argument;
}

bool is_plain(const Token& token, std::string_view text) {
  return token.is_plain && token.text == text;
}

}  // namespace

const Node* Grammar::bash_backquoted() {
  const std::string_view text = between(input_.cursor(), input_.end());
  const std::uint32_t first_line = input_.line();
  const Restore in_document(work_.in_document, false);
  const Node* body = nullptr;
  const bool is_valid = work_.attempt([&] {
    body = backquoted();
    if (!at_end()) fail_expecting("the end of the command");
    lexer_.read_documents();
  });
  if (is_valid) return body;
  const std::size_t mark = work_.items.size();
  for (const std::string_view word : {"builtin", "eval", "--"})
    work_.items.push(literal_word(work_, input_, word, false));
  work_.items.push(literal_word(work_, input_, text, true));
  auto* node = make<Simple>(NodeKind::simple, first_line);
  node->words = work_.items.move_to<Word>(work_.arena, mark);
  return node;
}

const Node* Grammar::bash_pipeline() {
  if (!at(Keyword::bang) && !at(Keyword::time_word)) return bash_stages();
  const std::uint32_t first_line = line();
  bool negated = false;
  Timed* timed = nullptr;
  for (;; lexer_.substitute_aliases()) {
    if (accept(Keyword::bang)) {
      negated = !negated;
      continue;
    }
    if (!at(Keyword::time_word)) break;
    if (work_.follows_posix && lexer_.is_before('-')) break;
    lexer_.advance();
    if (timed == nullptr) timed = make<Timed>(NodeKind::timed, first_line);
    for (const std::string_view option : {"-p", "--"}) {
      if (is_plain(token(), option)) timed->is_portable |= accept(TokenKind::word);
    }
  }
  const bool is_empty = at(TokenKind::semicolon) || at(TokenKind::newline) || at_end();
  const Node* body = is_empty ? make<Simple>(NodeKind::simple, first_line) : bash_stages();
  if (negated) body = wrap(NodeKind::negation, first_line, body);
  if (timed == nullptr) return body;
  timed->body = body;
  return timed;
}

const Node* Grammar::bash_stages() {
  const std::uint32_t first_line = line();
  const Node* stage = bash_command();
  if (!at(TokenKind::pipe) && !at(TokenKind::pipe_both)) return stage;
  const std::size_t mark = work_.items.size();
  while (at(TokenKind::pipe) || at(TokenKind::pipe_both)) {
    work_.items.push(at(TokenKind::pipe_both) && !work_.failed() ? with_errors_piped(stage)
                                                                 : stage);
    lexer_.advance();
    skip_to_command();
    stage = bash_command();
  }
  work_.items.push(stage);
  auto* node = make<Pipeline>(NodeKind::pipeline, first_line);
  node->stages = work_.items.move_to<const Node*>(work_.arena, mark);
  return node;
}

/// Adds `2>&1` after a command's own redirections.
const Node* Grammar::with_errors_piped(const Node* stage) {
  auto* copy = work_.arena.make<Redirection>();
  copy->kind = RedirectionKind::copy_output;
  copy->descriptor = 2;
  copy->target = literal_word(work_, input_, "1", false);
  const bool is_wrapped = stage->kind == NodeKind::substituting && stage->braces == 0;
  const Node& inner = is_wrapped ? *stage->as<Wrapper>().body : *stage;
  if (inner.braces != 0 || (inner.kind != NodeKind::simple && inner.kind != NodeKind::redirected)) {
    auto* node = make<Redirected>(NodeKind::redirected, stage->line);
    node->body = stage;
    node->redirections = copy;
    return node;
  }
  const Redirection** last = inner.kind == NodeKind::simple
                                 ? &unfinished(inner.as<Simple>()).redirections
                                 : &unfinished(inner.as<Redirected>()).redirections;
  while (*last != nullptr) last = &unfinished(**last).next;
  *last = copy;
  return stage;
}

const Node* Grammar::bash_command() {
  const bool outer_has_process = std::exchange(work_.has_process, false);
  const bool is_simple = at(TokenKind::word) ? at(Keyword::none) || at(Keyword::time_word)
                                             : at(TokenKind::redirection);
  const Node* node = is_simple                    ? bash_simple_command(nullptr)
                     : at(Keyword::function_word) ? keyword_function()
                     : at(Keyword::coproc_word)   ? coprocess()
                                                  : compound_command();
  const bool has_process = std::exchange(work_.has_process, outer_has_process);
  return has_process && node != nullptr ? wrap(NodeKind::substituting, node->line, node) : node;
}

/// `name` is its first word, if that has been read. Its line is where bash's parser stands when it
/// has seen that a simple command begins.
const Node* Grammar::bash_simple_command(const Word* name) {
  const std::uint32_t first_line = line();
  auto* node = make<Simple>(NodeKind::simple, 0);
  Redirections redirections;
  const std::size_t mark = work_.items.size();
  Word first;
  while (name == nullptr && (at(TokenKind::redirection) || at(TokenKind::word))) {
    if (at(TokenKind::redirection)) {
      read_redirection(redirections);
    } else if (token().is_plain || (!lexer_.at_assignment() && !lexer_.at_subscript())) {
      first = lexer_.take_bash_word(Role::argument);
      name = &first;
    } else if (Assignment assignment; lexer_.take_bash_assignment(assignment, first)) {
      work_.items.push(assignment);
    } else {
      name = &first;
    }
    if (name != nullptr) break;
    if (node->line == 0) node->line = lexer_.end_of_word();
    lexer_.substitute_any_aliases();
  }
  node->assignments = work_.items.move_to<Assignment>(work_.arena, mark);
  if (name != nullptr) {
    work_.items.push(*name);
    read_bash_arguments(*node, redirections, role_of_arguments(*name));
    node->words = work_.items.move_to<Word>(work_.arena, mark);
  }
  node->redirections = redirections.first;
  if (line() != first_line && !work_.failed()) give_line_to_substitutions(*node);
  if (!at(TokenKind::open_parenthesis)) return node;
  if (node->words.size() != 1 || !node->assignments.empty() || node->redirections != nullptr) {
    fail_at_parenthesis(*node);
    return nullptr;
  }
  return bash_function(node->words[0], first_line, true);
}

void Grammar::read_bash_arguments(Simple& node, Redirections& redirections, Role role) {
  for (;;) {
    if (token().follows_blank_alias) lexer_.substitute_any_aliases();
    if (at(TokenKind::word)) {
      work_.items.push(lexer_.take_bash_word(role));
      if (node.line == 0) node.line = lexer_.end_of_word();
      continue;
    }
    if (node.line == 0) node.line = line();
    if (!at(TokenKind::redirection)) return;
    read_redirection(redirections);
  }
}

void Grammar::read_bash_target(Redirection& redirection) {
  using enum RedirectionKind;
  const bool copies = redirection.kind == copy_input || redirection.kind == copy_output;
  if (copies && at(TokenKind::redirection) && token().has_number) {
    redirection.target = lexer_.take_number();
    return;
  }
  if (!at(TokenKind::word)) return fail_at_redirection_target(redirection.kind);
  redirection.target =
      lexer_.take_bash_word(redirection.kind == here_string ? Role::operand : Role::argument);
  const std::span<const Part> parts = redirection.target.parts();
  if (!copies || parts.empty() || redirection.target.source() == "-") return;
  const Part& last = parts.back();
  if (last.kind == PartKind::literal && !last.quoted && last.text().ends_with('-')) {
    redirection.kind = redirection.kind == copy_input ? move_input : move_output;
    work_.set_text(unfinished(last), last.text().substr(0, last.size - 1), input_);
  }
}

}  // namespace spry::syntax
