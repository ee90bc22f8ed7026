// The part of WordReader that reads bash's assignments, with their subscripts and `(...)`.

#include "base/text.hpp"
#include "shell/syntax/word_reader.hpp"

namespace spry::syntax {
namespace {

/// Passes blanks, newlines and comments, and returns the next byte.
int skip_to_element(Input& input) {
  for (;;) {
    const int byte = input.peek();
    if (byte == '#') {
      input.take_until(find_any<'\n'>(input.cursor(), input.end()));
    } else if (byte == ' ' || byte == '\t' || byte == '\n') {
      input.take();
    } else {
      return byte;
    }
  }
}

}  // namespace

/// Reads what follows an `=`, and returns the array if the value is just that.
const ArrayValue* WordReader::read_bash_value() {
  in_assignment_ = true;
  if (input_.peek() == '(') {
    const Excerpt source(input_);
    input_.skip();
    const ArrayValue* array = WordReader(work_, input_).array_value();
    if (ends_word(input_.peek())) {
      append(source.text(), Literal::quoted);
      return array;
    }
    splice(*array);
  } else if (input_.peek() == '~') {
    read_tilde(byte_class::delimiter);
  }
  read_bash_unquoted();
  return nullptr;
}

void WordReader::bash_value(Assignment& assignment) {
  const Excerpt source(input_);
  assignment.array = read_bash_value();
  assignment.value = assignment.array != nullptr ? finish() : finish(source);
}

Word WordReader::declaration(std::string_view start, const Excerpt& source) {
  auto* assignment = work_.arena.make<Assignment>();
  assignment->appends = start.ends_with('+');
  assignment->name = work_.copy(start.substr(0, start.size() - (assignment->appends ? 1 : 0)));
  append(start, Literal::unquoted);
  append(input_.take(), Literal::unquoted);
  close_literal();
  assignment->array = read_bash_value();
  Word word = finish_argument(source);
  word.is_assignment = true;
  assignment->value.first = word.first + 1;
  assignment->value.count = word.count - 1;
  if (!word.may_brace_expand) const_cast<Part*>(word.first)->assignment = assignment;
  return word;
}

/// Passes `=` or `+=`. If neither follows, adds what was read to the word, as a pattern.
bool WordReader::accept_assignment_sign(bool& appends, const Subscript& subscript,
                                        std::string_view name) {
  appends = input_.accept('+');
  if (input_.accept('=')) return true;
  append(name, Literal::unquoted);
  splice(subscript);
  if (std::exchange(appends, false)) append('+', Literal::unquoted);
  classes_ |= byte_class::wildcard | byte_class::open_brace;
  read_bash_unquoted();
  return false;
}

bool WordReader::subscripted(std::string_view name, Assignment& assignment, Word& word) {
  const Excerpt source(input_, name);
  input_.skip();
  assignment.name = name;
  assignment.subscript = WordReader(work_, input_).subscript(SubscriptEnd::bracket);
  if (!accept_assignment_sign(assignment.appends, *assignment.subscript, name)) {
    word = finish_argument(source);
    return false;
  }
  bash_value(assignment);
  return true;
}

ArrayValue::Element WordReader::element() {
  ArrayValue::Element element;
  const Excerpt source(input_);
  if (!input_.accept('[')) {
    if (input_.peek() == '~') read_tilde(byte_class::delimiter);
    read_bash_unquoted();
  } else if (const Subscript* subscript =
                 WordReader(work_, input_).subscript(SubscriptEnd::bracket);
             accept_assignment_sign(element.appends, *subscript, {})) {
    const Excerpt value(input_);
    in_assignment_ = true;
    if (input_.peek() == '~') read_tilde(byte_class::delimiter);
    read_bash_unquoted();
    element.subscript = subscript;
    element.value = finish(value);
    return element;
  }
  element.value = finish_argument(source);
  return element;
}

const ArrayValue* WordReader::array_value() {
  const Restore context(work_.context, SyntaxError::Context::array);
  const std::uint32_t line = input_.line();
  while (!work_.failed()) {
    const int byte = skip_to_element(input_);
    if (byte == ')') {
      input_.skip();
      break;
    }
    const bool at_process = (byte == '<' || byte == '>') && input_.second() == '(';
    if (byte == Input::end_of_input) {
      work_.fail_unclosed(input_, "array's \"(\"", "\")\"", line);
    } else if (ends_word(byte) && !at_process) {
      work_.fail(input_, {input_.cursor(), input_.line()},
                 {"unexpected \"",
                  {input_.cursor(), 1},
                  "\"; expected a word or \")\" for the array on line ",
                  Decimal(line)});
    } else {
      work_.items.push(WordReader(work_, input_).element());
    }
  }
  return work_.arena.make<ArrayValue>(work_.items.move_to<ArrayValue::Element>(work_.arena, mark_));
}

/// Adds an array's words as text, for where it is not a whole value.
void WordReader::splice(const ArrayValue& array) {
  append('(', Literal::unquoted);
  for (const ArrayValue::Element& element : array.elements) {
    if (&element != array.elements.data()) append(' ', Literal::quoted);
    if (element.subscript != nullptr) {
      splice(*element.subscript);
      append(element.appends ? "+=" : "=", Literal::unquoted);
    }
    splice(element.value.parts());
  }
  append(')', Literal::unquoted);
}

}  // namespace spry::syntax
