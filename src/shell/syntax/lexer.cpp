#include "shell/syntax/lexer.hpp"

#include <algorithm>
#include <climits>

#include "base/text.hpp"
#include "shell/syntax/word_reader.hpp"

namespace spry::syntax {
namespace {

constexpr unsigned ends_plain_text =
    byte_class::delimiter | byte_class::active | byte_class::equals;

bool is_in_use(std::string_view name, const Input::Alias* alias) {
  while (alias != nullptr && alias->name != name) alias = alias->origin;
  return alias != nullptr;
}

}  // namespace

int descriptor_number(std::string_view text) {
  std::int64_t number = 0;
  for (const char c : text) {
    if (!is_digit(c)) return -1;
    number = std::min<std::int64_t>(number * 10 + (c - '0'), INT_MAX);
  }
  return static_cast<int>(number);
}

inline int Lexer::skip_comment() {
  for (;;) {
    input_.take_until(find_any<'\n'>(input_.cursor(), input_.end()));
    const int byte = input_.peek_raw();
    if (byte == '\n' || byte == Input::end_of_input) return byte;
  }
}

inline int Lexer::skip_blanks() {
  for (;;) {
    input_.take_until(find_non_blank(input_.cursor(), input_.end()));
    const int byte = input_.peek();
    if (byte == '#') return skip_comment();
    if (byte != ' ' && byte != '\t') return byte;
  }
}

void Lexer::scan() {
  token_.keyword = Keyword::none;
  token_.is_plain = false;
  input_.passed_blank_alias();
  const int first = work_.failed() ? Input::end_of_input : skip_blanks();
  token_.follows_blank_alias = input_.passed_blank_alias();
  token_.place = {input_.cursor(), input_.line()};
  if (first == '\n') {
    token_.kind = TokenKind::newline;
  } else if (first == Input::end_of_input) {
    token_.kind = TokenKind::end;
  } else if ((class_of(first) & byte_class::delimiter) != 0) {
    work_.is_bash ? scan_bash_operator(first) : scan_operator(first);
  } else {
    scan_word();
  }
}

[[gnu::always_inline]] inline void Lexer::scan_word() {
  token_.kind = TokenKind::word;
  token_.origin = input_.origin();
  token_.classes = 0;
  const char* end = input_.end();
  const char* stop = find_name_end(input_.cursor(), end);
  const bool may_be_subscript =
      work_.is_bash && stop != end && *stop == '[' && is_name_start(*input_.cursor());
  if (!may_be_subscript) stop = find_class(stop, end, ends_plain_text, token_.classes);
  token_.text = input_.take_until(stop);
  if (stop == end ? !input_.is_last_text() : *stop == '\\') gather_split_word();
  if ((token_.classes & byte_class::stray) != 0) work_.note_strays(token_.text, token_.place.line);

  const int next = input_.peek_raw();
  if (work_.is_bash) return classify_bash_word(next);
  if (next == '<' || next == '>') {
    if (const int descriptor = descriptor_number(token_.text); descriptor >= 0) {
      scan_operator(next);
      token_.descriptor = descriptor;
      return;
    }
  }
  token_.is_plain = next == Input::end_of_input || (class_of(next) & byte_class::delimiter) != 0;
  if (token_.is_plain && token_.text.size() <= longest_posix_keyword) {
    token_.keyword = find_keyword(token_.text);
  }
}

/// Joins plain text that a line continuation or the end of an alias may have split.
void Lexer::gather_split_word() {
  if (input_.end() - input_.cursor() > 1 && input_.cursor()[1] != '\n') return;
  work_.text.append(token_.text);
  for (int next = input_.peek();
       next != Input::end_of_input && (class_of(next) & ends_plain_text) == 0;
       next = input_.peek()) {
    work_.text.append(input_.take_until(
        find_class(input_.cursor(), input_.end(), ends_plain_text, token_.classes)));
  }
  token_.text = work_.arena.copy(work_.text.text());
  work_.text.truncate(0);
}

void Lexer::scan_operator(int first) {
  using enum TokenKind;
  input_.skip();
  switch (first) {
    case ';':
      token_.kind = input_.accept(';')   ? case_break
                    : input_.accept('&') ? case_fallthrough
                                         : semicolon;
      break;
    case '&': token_.kind = input_.accept('&') ? and_if : ampersand; break;
    case '|': token_.kind = input_.accept('|') ? or_if : pipe; break;
    case '(': token_.kind = open_parenthesis; break;
    case ')': token_.kind = close_parenthesis; break;
    default: scan_redirection(first);
  }
}

void Lexer::scan_redirection(int first) {
  using enum RedirectionKind;
  token_.kind = TokenKind::redirection;
  token_.descriptor = first == '<' ? 0 : 1;
  if (first == '>') {
    token_.redirection = input_.accept('>')   ? append
                         : input_.accept('&') ? copy_output
                         : input_.accept('|') ? clobber
                                              : write;
  } else if (input_.accept('<')) {
    token_.redirection = here_document;
    token_.strips_tabs = input_.accept('-');
  } else {
    token_.redirection = input_.accept('&') ? copy_input : input_.accept('>') ? read_write : read;
  }
}

void Lexer::read_documents() {
  work_.orphans.adopt(documents_);
  std::exchange(work_.orphans, {}).read_bodies(work_, input_, in_substitution_);
}

/// The rest of a word that is not plain only for a `~` or `[`, and so may yet name an alias.
std::string_view Lexer::alias_name_tail() const {
  const char* stop = std::find_if(input_.cursor(), input_.end(), [](char byte) {
    return byte != '~' && (class_of(byte) & ends_plain_text) != 0;
  });
  const bool ends = stop == input_.end() || ends_word(*stop & 0xFF);
  return between(input_.cursor(), ends ? stop : input_.cursor());
}

bool Lexer::substitute_alias() {
  if (token_.kind != TokenKind::word) return false;
  std::string_view name = token_.text;
  const std::string_view tail = token_.is_plain ? "" : alias_name_tail();
  if (!token_.is_plain) {
    if (tail.empty()) return false;
    name = work_.copy(concatenate({name, tail}));
  }
  const std::optional<std::string_view> text = work_.aliases->find(name);
  if (!text || is_in_use(name, token_.origin)) return false;
  input_.take_until(input_.cursor() + tail.size());
  input_.push_alias(name, *text, token_.origin);
  const bool follows_blank_alias = token_.follows_blank_alias;
  scan();
  token_.follows_blank_alias |= follows_blank_alias;
  return true;
}

void Lexer::substitute_while_alias(bool spare_keywords) {
  while (!(spare_keywords && token_.keyword != Keyword::none) && substitute_alias()) {
  }
}

bool Lexer::substitute_unwanted_keyword(std::initializer_list<Keyword> wanted) {
  return token_.follows_blank_alias && token_.is_plain && work_.aliases != nullptr &&
         std::ranges::find(wanted, token_.keyword) == wanted.end() && substitute_alias();
}

bool Lexer::at_assignment() const {
  if (token_.is_plain || input_.peek_raw() != '=') return false;
  std::string_view name = token_.text;
  if ((token_.classes & byte_class::not_name) == 0) return !name.empty() && !is_digit(name[0]);
  if (name.ends_with('+')) name.remove_suffix(1);
  return is_name(name);
}

Word Lexer::take_word() {
  Word word;
  if (token_.is_plain && (token_.classes & byte_class::wildcard) == 0) {
    word = literal_word(work_, input_, token_.text, false);
  } else {
    word = WordReader(work_, input_).word(token_.text, token_.classes, at_assignment());
  }
  advance();
  return word;
}

Assignment Lexer::take_assignment() {
  Assignment assignment;
  assignment.appends = token_.text.ends_with('+');
  if (assignment.appends) token_.text.remove_suffix(1);
  assignment.name = work_.copy(token_.text);
  input_.skip();
  assignment.value = WordReader(work_, input_).assigned_value();
  advance();
  return assignment;
}

void Lexer::take_delimiter(Redirection& redirection, bool strips_tabs) {
  documents_.read_delimiter(work_, input_, token_.text, redirection, strips_tabs);
  end_of_word_ = input_.line();
  advance();
}

}  // namespace spry::syntax
