// The part of WordReader that reads the words of bash's dialect.

#include "base/text.hpp"
#include "shell/syntax/grammar.hpp"
#include "shell/syntax/word_reader.hpp"

namespace spry::syntax {
namespace {

bool may_brace_expand(std::span<const Part> parts) {
  bool is_open = false;
  bool has_separator = false;
  for (const Part& part : parts) {
    if (part.quoted || part.kind != PartKind::literal) continue;
    for (const char* at = part.bytes; *at != '\0'; ++at) {
      if (*at == '}' && has_separator) return true;
      has_separator |= is_open && (*at == ',' || (*at == '.' && at[1] == '.'));
      is_open |= *at == '{';
    }
  }
  return false;
}

/// Whether the unquoted literals of a word that starts with `name[` have an `=` or `+=` after the
/// `]` that closes it.
bool assigns_element(std::span<const Part> parts) {
  std::size_t depth = 0;
  for (const Part& part : parts) {
    if (part.quoted || part.kind != PartKind::literal) continue;
    for (const char* at = part.bytes; *at != '\0'; ++at) {
      if (*at == '[') ++depth;
      if (*at == ']' && --depth == 0) return at[1] == '=' || (at[1] == '+' && at[2] == '=');
    }
  }
  return false;
}

}  // namespace

Word WordReader::bash_word(std::string_view start, unsigned classes, bool is_assignment,
                           Role role) {
  const Excerpt source(input_, start);
  classes_ = classes;
  in_assignment_ = is_assignment;
  if (is_assignment && role == Role::declaration) return declaration(start, source);
  const bool has_subscript = input_.peek_raw() == '[' && is_name(start);
  append(start, Literal::unquoted);
  if (is_assignment) append(input_.take(), Literal::unquoted);
  if ((is_assignment || start.empty()) && input_.peek() == '~') read_tilde(byte_class::delimiter);
  read_bash_unquoted();
  if (role >= Role::evaluated && (is_assignment || has_subscript) &&
      literal_ == Literal::unquoted && work_.text.text().ends_with('=') && input_.accept('(')) {
    close_literal();
    splice(*WordReader(work_, input_).array_value());
    read_bash_unquoted();
  }
  Word word = role == Role::operand ? finish(source) : finish_argument(source);
  word.is_assignment = is_assignment || (has_subscript && assigns_element(word.parts()));
  return word;
}

/// Stops before a delimiter that starts neither a process substitution nor an extglob group.
void WordReader::read_bash_unquoted() {
  while (!work_.failed()) {
    read_unquoted(byte_class::delimiter);
    const int byte = input_.peek();
    if ((byte == '<' || byte == '>') && input_.second() == '(') {
      read_process();
    } else if (byte == '(' && at_group()) {
      read_group();
    } else {
      return;
    }
  }
}

bool WordReader::at_group() {
  return work_.extglob && literal_ == Literal::unquoted && ends_in_group_sign(work_.text.text());
}

/// Reads from a `(` to its `)`, between which no byte ends the word.
void WordReader::read_group() {
  const std::uint32_t line = input_.line();
  has_group_ = true;
  for (std::size_t depth = 0; !work_.failed(); read_unquoted(byte_class::delimiter)) {
    if (input_.peek() == Input::end_of_input)
      return work_.fail_unclosed(input_, "\"(\"", "\")\"", line);
    const char byte = input_.take();
    append(byte, Literal::unquoted);
    if (byte == '(') ++depth;
    if (byte == ')' && --depth == 0) return;
  }
}

void WordReader::read_process() {
  const std::uint32_t line = input_.line();
  const bool is_input = input_.take() == '<';
  input_.skip();
  close_literal();
  const Node* body = work_.nested(
      input_, [&] { return Grammar(work_, input_).substitution(is_input ? "<(" : ">(", line); });
  add(is_input ? PartKind::input_process : PartKind::output_process, false).body = body;
  work_.has_process = true;
}

Word WordReader::regex() {
  const Excerpt source(input_);
  if (input_.peek() == '~') read_tilde(byte_class::delimiter);
  while (!work_.failed()) {
    read_bash_unquoted();
    if (input_.peek() == '(') {
      read_group();
    } else if (input_.accept('|')) {
      append('|', Literal::unquoted);
    } else {
      break;
    }
  }
  return finish(source);
}

Word WordReader::listed_word() {
  const Excerpt source(input_);
  if (input_.peek() == '~') read_tilde(byte_class::delimiter);
  for (read_unquoted(byte_class::delimiter); !work_.failed();
       read_unquoted(byte_class::delimiter)) {
    const int byte = input_.peek();
    if (byte == Input::end_of_input || byte == ' ' || byte == '\t' || byte == '\n') break;
    append(input_.take(), Literal::unquoted);
  }
  return finish_argument(source);
}

const Subscript* WordReader::subscript(SubscriptEnd end) {
  const std::uint32_t line = input_.line();
  const Excerpt source(input_);
  const unsigned closers = end == SubscriptEnd::input ? 0
                           : end == SubscriptEnd::bracket
                               ? byte_class::bracket
                               : byte_class::bracket | byte_class::close_brace;
  for (std::size_t depth = 0; !work_.failed();) {
    read_unquoted(closers);
    const int byte = input_.peek();
    if (byte != '[' && (byte != ']' || depth == 0)) break;
    depth = byte == '[' ? depth + 1 : depth - 1;
    append(input_.take(), Literal::unquoted);
  }
  auto* result = work_.arena.make<Subscript>();
  static_cast<Word&>(result->key) = finish(source);
  result->source = result->key.source();
  if (result->source == "@") result->kind = Subscript::Kind::at;
  if (result->source == "*") result->kind = Subscript::Kind::star;
  if (end == SubscriptEnd::input || input_.accept(']')) return result;
  if (end == SubscriptEnd::bracket_in_braces) return nullptr;
  work_.fail_unclosed(input_, "\"[\"", "\"]\"", line);
  return result;
}

/// Adds parts that were read as another word's.
void WordReader::splice(std::span<const Part> parts) {
  for (const Part& part : parts) {
    if (part.kind != PartKind::literal) {
      add(part);
      continue;
    }
    open_literal(part.quoted ? Literal::quoted : Literal::unquoted);
    work_.text.append(part.text());
  }
}

void WordReader::splice(const Subscript& subscript) {
  append('[', Literal::unquoted);
  splice(subscript.key.parts());
  append(']', Literal::unquoted);
}

Word WordReader::finish(const Excerpt& source) {
  close_literal();
  const std::span<const Part> parts = work_.items.since<Part>(mark_);
  const bool is_own_source = parts.size() == 1
                                 ? parts[0].kind == PartKind::literal && !parts[0].quoted
                                 : parts.empty() && source.text().empty();
  if (!is_own_source) work_.set_text(add(PartKind::literal, true), source.text(), input_);
  Word word = finish();
  word.count -= is_own_source ? 0 : 1;
  word.has_source = !is_own_source;
  word.may_glob |= has_group_;
  return word;
}

Word WordReader::finish_argument(const Excerpt& source) {
  Word word = finish(source);
  word.may_brace_expand =
      (classes_ & byte_class::open_brace) != 0 && may_brace_expand(word.parts());
  return word;
}

}  // namespace spry::syntax
