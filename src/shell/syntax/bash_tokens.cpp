// The part of Lexer that only bash's dialect uses.

#include <climits>

#include "base/text.hpp"
#include "shell/syntax/fragments.hpp"
#include "shell/syntax/lexer.hpp"
#include "shell/syntax/printer.hpp"

namespace spry::syntax {

void Lexer::scan_bash_operator(int first) {
  using enum RedirectionKind;
  if (at_process()) {
    token_.kind = TokenKind::word;
    token_.text = {};
    token_.classes = 0;
    return;
  }
  scan_operator(first);
  token_.has_number = false;
  token_.variable = nullptr;
  if (token_.kind == TokenKind::redirection) {
    if (token_.redirection == here_document && !token_.strips_tabs && input_.accept('<')) {
      token_.redirection = here_string;
    }
  } else if (token_.kind == TokenKind::ampersand && input_.accept('>')) {
    token_.kind = TokenKind::redirection;
    token_.redirection = input_.accept('>') ? append_both : write_both;
    token_.descriptor = 1;
  } else if (token_.kind == TokenKind::pipe && input_.accept('&')) {
    token_.kind = TokenKind::pipe_both;
  } else if (token_.kind == TokenKind::case_break && input_.accept('&')) {
    token_.kind = TokenKind::case_test_next;
  }
}

/// Decides what the plain text of the token is, given the byte after it.
void Lexer::classify_bash_word(int next) {
  const std::string_view text = token_.text;
  if ((token_.classes & byte_class::open_brace) != 0 && scan_variable_redirection()) return;
  if (next == '<' || next == '>') {
    if (at_process()) return;
    if (const int descriptor = descriptor_number(text); descriptor >= 0 && descriptor < INT_MAX) {
      scan_bash_operator(next);
      token_.descriptor = descriptor;
      token_.has_number = true;
      return;
    }
  }
  if (!ends_word(next) || (next == '(' && work_.extglob && ends_in_group_sign(text))) return;
  token_.is_plain = true;
  token_.keyword = find_keyword(text);
  if (token_.keyword == Keyword::none) token_.keyword = find_bash_keyword(text);
}

/// Makes the token a redirection if its word is `{name}` or `{name[subscript]}` before `<` or `>`.
bool Lexer::scan_variable_redirection() {
  if (token_.text.size() < 2 || token_.text[0] != '{' || !is_name_start(token_.text[1]))
    return false;
  unsigned classes = 0;
  const char* stop = find_class(input_.cursor(), input_.end(), byte_class::delimiter, classes);
  const std::string_view after = between(stop, input_.end());
  if ((!after.starts_with('<') && !after.starts_with('>')) || after.substr(1).starts_with('('))
    return false;
  const std::string word = concatenate({token_.text, between(input_.cursor(), stop)});
  if (!word.ends_with('}')) return false;
  const Reference* variable =
      parse_reference(std::string_view(word).substr(1, word.size() - 2), work_.arena);
  if (variable == nullptr) return false;
  input_.take_until(stop);
  scan_bash_operator(*stop);
  token_.variable = variable;
  return true;
}

Word Lexer::advance_after(Word word) {
  end_of_word_ = input_.line();
  advance();
  return word;
}

Word Lexer::take_bash_word(Role role) {
  if (token_.is_plain && (token_.classes & (byte_class::wildcard | byte_class::open_brace)) == 0) {
    return advance_after(literal_word(work_, input_, token_.text, false));
  }
  return advance_after(
      WordReader(work_, input_).bash_word(token_.text, token_.classes, at_assignment(), role));
}

bool Lexer::at_subscript() const {
  return !token_.is_plain && input_.peek_raw() == '[' && is_name(token_.text);
}

bool Lexer::take_bash_assignment(Assignment& assignment, Word& word) {
  bool is_assignment = true;
  if (at_subscript()) {
    is_assignment =
        WordReader(work_, input_).subscripted(work_.copy(token_.text), assignment, word);
  } else {
    assignment.appends = token_.text.ends_with('+');
    assignment.name =
        work_.copy(token_.text.substr(0, token_.text.size() - (assignment.appends ? 1 : 0)));
    input_.skip();
    WordReader(work_, input_).bash_value(assignment);
  }
  advance_after({});
  return is_assignment;
}

std::string_view Lexer::take_sign() {
  if (token_.is_plain) return token_.text;
  const bool negates = token_.text == "!";
  if ((!negates && !token_.text.empty()) || !input_.accept('=')) return {};
  const char* sign = negates ? "!=" : input_.accept('=') ? "==" : input_.accept('~') ? "=~" : "=";
  return ends_word(input_.peek()) ? sign : "";
}

Word Lexer::take_regex() {
  const bool is_comment = is_before('#');
  return advance_after(is_comment ? Word{} : WordReader(work_, input_).regex());
}

Word Lexer::take_number() {
  const Word number = literal_word(work_, input_, Decimal(token_.descriptor), false);
  token_.has_number = false;
  token_.descriptor = spelling(token_.redirection).starts_with('<') ? 0 : 1;
  end_of_word_ = input_.line();
  return number;
}

bool Lexer::is_before(char byte) {
  if (token_.is_plain) token_.text = work_.copy(token_.text);  // A continuation may end its chunk.
  while (input_.accept(' ') || input_.accept('\t')) {
  }
  return input_.peek() == byte;
}

}  // namespace spry::syntax
