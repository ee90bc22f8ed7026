#pragma once

#include <cstdint>
#include <string_view>

#include "shell/syntax/here_documents.hpp"
#include "shell/syntax/input.hpp"
#include "shell/syntax/keywords.hpp"
#include "shell/syntax/tree.hpp"
#include "shell/syntax/word_reader.hpp"
#include "shell/syntax/workspace.hpp"

namespace spry::syntax {

enum class TokenKind : std::uint8_t {
  word,
  redirection,
  newline,
  end,
  semicolon,
  ampersand,
  and_if,
  or_if,
  pipe,
  open_parenthesis,
  close_parenthesis,
  case_break,        // ;;
  case_fallthrough,  // ;&
  case_test_next,    // ;;&
  pipe_both,         // |&
};

/// Of a word, only the plain start has been read: the grammar says how to read the rest.
struct Token {
  TokenKind kind = TokenKind::end;
  Keyword keyword = Keyword::none;  // What it is where a reserved word is allowed.
  bool is_plain = false;            // `text` is the whole word.
  bool follows_blank_alias = false;
  bool strips_tabs = false;
  RedirectionKind redirection = RedirectionKind::read;
  bool has_number = false;  // The descriptor was written.
  int descriptor = 0;
  const Reference* variable = nullptr;
  unsigned classes = 0;   // The byte classes in `text`.
  std::string_view text;  // Valid until the lexer moves.
  Place place;
  const Input::Alias* origin = nullptr;
};

/// The number that `text` is, or -1. One too large for any descriptor fails when it is used.
int descriptor_number(std::string_view text);

/// Splits the input into tokens. It never reads past a newline token until told to advance.
class Lexer {
 public:
  Lexer(Workspace& workspace, Input& input) : work_(workspace), input_(input) {}

  const Token& token() const { return token_; }

  /// Goes to the next token. The current one is not a word that has more to read.
  void advance() {
    if (token_.kind == TokenKind::newline) finish_line();
    scan();
    if (token_.follows_blank_alias) [[unlikely]]
      substitute_aliases();
  }

  /// Passes the current newline token, and the here-documents that follow it.
  void finish_line() {
    input_.skip_newline();
    if (documents_.pending() || work_.orphans.pending()) read_documents();
  }

  /// Reads the bodies of the here-documents that are due.
  void read_documents();

  /// For bash's `$( )`, which leaves to the line outside it the documents that it did not reach.
  void enter_substitution() { in_substitution_ = true; }
  void leave_substitution() { work_.orphans.adopt(documents_); }

  /// Replaces the token for as long as it names an alias, and POSIX does not reserve it.
  void substitute_aliases() {
    if (work_.aliases != nullptr) [[unlikely]]
      substitute_while_alias(work_.follows_posix);
  }

  /// The same, where there are no reserved words.
  void substitute_any_aliases() {
    if (work_.aliases != nullptr) [[unlikely]]
      substitute_while_alias(false);
  }

  /// After an alias that ends in a blank, even a reserved word may name an alias, unless it is
  /// one that the grammar wants there. Replaces it once, and returns whether it did.
  bool substitute_unwanted_keyword(std::initializer_list<Keyword> wanted);

  /// Acts as if the input had ended, after a failure.
  void stop() { token_ = {}; }

  void forget_keyword() { token_.keyword = Keyword::none; }

  /// Whether the current word starts with `name=` or `name+=`.
  bool at_assignment() const;

  /// Each reads the rest of the current word, and advances.
  Word take_word();
  Assignment take_assignment();
  void take_delimiter(Redirection& redirection, bool strips_tabs);

  // The rest are for bash's dialect: bash_tokens.cpp.

  Word take_bash_word(Role role);

  /// Reads a word that may be an assignment. Gives `word`, and false, if it is not one.
  bool take_bash_assignment(Assignment& assignment, Word& word);
  bool at_subscript() const;

  /// Reads the rest of a word that should be an operator of `[[ ]]`, without advancing.
  /// Empty if it cannot be one.
  std::string_view take_sign();

  /// Passes the current token, `=~`, and reads its operand. It has no parts if there is none.
  Word take_regex();

  /// Of `1>` in `2>&1>file`, takes the number as a word and leaves the operator.
  Word take_number();

  /// The line on which the last word that was taken ended.
  std::uint32_t end_of_word() const { return end_of_word_; }

  /// Whether `byte` is the first that is not blank after the current operator.
  bool is_before(char byte);

 private:
  void classify_bash_word(int next);
  bool scan_variable_redirection();
  void scan_bash_operator(int first);
  bool at_process() const {
    return input_.second() == '(' && (*input_.cursor() == '<' || *input_.cursor() == '>');
  }
  std::string_view alias_name_tail() const;
  Word advance_after(Word word);

  void scan();
  int skip_blanks();
  int skip_comment();
  void scan_word();
  void gather_split_word();
  void scan_operator(int first);
  void scan_redirection(int first);
  bool substitute_alias();
  void substitute_while_alias(bool spare_keywords);

  Workspace& work_;
  Input& input_;
  Token token_;
  HereDocuments documents_;
  std::uint32_t end_of_word_ = 0;
  bool in_substitution_ = false;
};

}  // namespace spry::syntax
