#include "shell/syntax/word_reader.hpp"

#include "base/text.hpp"
#include "shell/syntax/quotations.hpp"

namespace spry::syntax {
namespace {

bool may_glob(std::span<const Part> parts) {
  bool bracket_is_open = false;
  for (const Part& part : parts) {
    if (part.quoted || part.kind == PartKind::tilde) continue;
    if (part.kind != PartKind::literal) {
      if (bracket_is_open) return true;
      continue;
    }
    for (const char byte : part.text()) {
      if (byte == '*' || byte == '?' || (byte == ']' && bracket_is_open)) return true;
      bracket_is_open |= byte == '[';
    }
  }
  return false;
}

}  // namespace

Word WordReader::word(std::string_view start, unsigned classes, bool is_assignment) {
  classes_ = classes;
  in_assignment_ = is_assignment;
  const bool appends = start.ends_with('+');
  append(start, Literal::unquoted);
  if (is_assignment) append(input_.take(), Literal::unquoted);
  if ((is_assignment || start.empty()) && input_.peek() == '~') read_tilde(byte_class::delimiter);
  read_unquoted(byte_class::delimiter);
  Word word = finish();
  word.is_assignment = is_assignment && !appends;
  return word;
}

Word WordReader::assigned_value() {
  in_assignment_ = true;
  if (input_.peek() == '~') read_tilde(byte_class::delimiter);
  read_unquoted(byte_class::delimiter);
  return finish();
}

Word WordReader::document() {
  const Restore in_document(work_.in_document, true);
  if (input_.peek() == Input::end_of_input) open_literal(Literal::quoted);
  read_quoted(Quoting::document);
  return finish();
}

/// Stops before an unquoted byte with a class in `closers`.
void WordReader::read_unquoted(unsigned closers) {
  using byte_class::active, byte_class::newline;
  while (!work_.failed()) {
    const int byte = input_.peek();
    if (byte == Input::end_of_input || (class_of(byte) & closers) != 0) return;
    if ((class_of(byte) & (active | newline)) == 0) {
      const char* end = input_.end();
      const char* stop = find_class(find_name_end(input_.cursor(), end), end,
                                    closers | active | newline, classes_);
      append(input_.take_until(stop), Literal::unquoted);
      continue;
    }
    read_unquoted_special(byte, closers);
  }
}

inline void WordReader::read_unquoted_special(int byte, unsigned closers) {
  switch (byte) {
    case '"': return read_double_quoted(Quoting::double_quotes);
    case '$': return read_dollar(false);
    case '`': return read_backquoted(false);
    case '\'':
      input_.skip();
      open_literal(Literal::quoted);
      return read_single_quoted(work_, input_);
    case '\\':
      input_.skip();
      return append(input_.peek_raw() == Input::end_of_input ? '\\' : input_.take(),
                    Literal::quoted);
    case '~':
      if (in_assignment_ && literal_ == Literal::unquoted && work_.text.text().ends_with(':')) {
        return read_tilde(closers);
      }
      [[fallthrough]];
    default: append(input_.take(), Literal::unquoted);
  }
}

/// Adds a tilde part if plain text runs up to a `/` or the word's end, and a literal otherwise.
void WordReader::read_tilde(unsigned closers) {
  using byte_class::active, byte_class::wildcard;
  const std::size_t start = work_.text.size();
  append(input_.take(), Literal::unquoted);
  for (;;) {
    const int byte = input_.peek();
    if (byte == Input::end_of_input || byte == '/' ||
        (byte == ':' && (in_assignment_ || work_.is_bash)) || (class_of(byte) & closers) != 0) {
      break;
    }
    if ((class_of(byte) & (active | wildcard)) != 0) return;
    if (work_.is_bash && byte == '{') return;
    append(input_.take(), Literal::unquoted);
  }
  Part tilde;
  tilde.kind = PartKind::tilde;
  work_.set_text(tilde, work_.text.text().substr(start + 1), input_);
  work_.text.truncate(start);
  if (start == 0) literal_ = Literal::none;
  add(tilde);
}

void WordReader::read_double_quoted(Quoting quoting) {
  const std::uint32_t line = input_.line();
  input_.skip();
  opens_quotes_ = quoting == Quoting::double_quotes;
  if (input_.peek() == '"') {
    if (quoting == Quoting::double_quotes) open_literal(Literal::quoted);
  } else if (read_quoted(quoting) != '"') {
    return work_.fail_unclosed(input_, "quote", "\"", line);
  }
  input_.skip();
}

/// Returns the byte before which it stopped: the one that closes this kind of text, if any does.
int WordReader::read_quoted(Quoting quoting) {
  const int closer = quoting == Quoting::operand    ? '}'
                     : quoting == Quoting::document ? Input::end_of_input
                                                    : '"';
  while (!work_.failed()) {
    const char* stop = find_any<'"', '$', '`', '\\', '\n', '}'>(input_.cursor(), input_.end());
    append(input_.take_until(stop), Literal::quoted);
    const int byte = input_.peek();
    if (byte == closer || byte == Input::end_of_input) return byte;
    if (byte == '"' && quoting == Quoting::operand) {
      read_double_quoted(Quoting::double_quotes_in_operand);
    } else {
      read_quoted_special(quoting);
    }
  }
  return Input::end_of_input;
}

void WordReader::read_quoted_special(Quoting quoting) {
  const int byte = input_.peek_raw();
  if (byte == '$') return read_dollar(true);
  if (byte == '`') return read_backquoted(true);
  if (byte == '\\') {
    input_.skip();
    const int next = input_.peek_raw();
    const bool in_operand =
        quoting == Quoting::operand || quoting == Quoting::double_quotes_in_operand;
    const bool escapes = next == '}'   ? in_operand
                         : next == '"' ? quoting != Quoting::document
                                       : is_escapable_in_double_quotes(next);
    // bash takes such quotes away before it looks at backslashes.
    const bool escapes_all = work_.is_bash && quoting == Quoting::double_quotes_in_operand &&
                             !work_.in_document && next != Input::end_of_input;
    if (!escapes && !escapes_all) return append('\\', Literal::quoted);
  }
  append(input_.take(), Literal::quoted);
}

/// Reads the word in a `${` that began on `line`, and the `}`.
const Word* WordReader::braced_operand(bool quoted, std::uint32_t line) {
  WordReader reader(work_, input_);
  reader.in_assignment_ = in_assignment_;
  if (quoted) {
    reader.read_quoted(Quoting::operand);
  } else {
    if (input_.peek() == '~') reader.read_tilde(byte_class::close_brace);
    reader.read_unquoted(byte_class::close_brace);
  }
  if (!work_.failed() && !input_.accept('}')) work_.fail_unclosed(input_, "\"${\"", "\"}\"", line);
  return work_.arena.make<Word>(reader.finish());
}

void WordReader::push_literal() {
  const bool quoted = std::exchange(literal_, Literal::none) == Literal::quoted;
  if (!quoted && (classes_ & byte_class::stray) != 0) {
    work_.note_strays(work_.text.text(), input_.line());
  }
  work_.set_text(add(PartKind::literal, quoted), work_.text.text(), input_);
  work_.text.truncate(0);
}

Word WordReader::finish() {
  close_literal();
  const std::span<const Part> parts = work_.items.move_to<Part>(work_.arena, mark_);
  Word word;
  word.first = parts.data();
  word.count = static_cast<std::uint32_t>(parts.size());
  word.may_glob = (classes_ & byte_class::wildcard) != 0 && may_glob(parts);
  return word;
}

}  // namespace spry::syntax
