#include "shell/syntax/parser.hpp"

#include "shell/syntax/grammar.hpp"
#include "shell/syntax/word_reader.hpp"
#include "shell/syntax/workspace.hpp"

namespace spry::syntax {

Parser::Result Parser::next(Arena& arena) {
  input_.begin_command();
  Workspace work(arena, options_, error_);
  work.suspects = suspects_;
  Grammar grammar(work, input_);
  const Node* command = grammar.complete_command();
  suspects_ = work.suspects;
  if (input_.refusal() != nullptr) {
    work.fail(input_, {}, {input_.refusal()});
    error_.context = SyntaxError::Context::file;
  }
  failed_ = work.failed();
  has_warning_ = !failed_ && work.has_warning();
  if (failed_) return {Status::error, nullptr};
  if (has_warning_) work.warn_of_unended_document();
  if (command != nullptr) return {Status::command, command};
  if (!grammar.at_end()) return {Status::blank, nullptr};
  input_.forget_end();
  return {Status::end, nullptr};
}

const Word* Parser::expandable_text(Arena& arena) {
  input_.begin_command();
  Workspace work(arena, options_, error_);
  const Word* word = arena.make<Word>(WordReader(work, input_).document());
  return work.failed() ? nullptr : word;
}

}  // namespace spry::syntax
