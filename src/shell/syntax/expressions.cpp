// The part of WordReader that finds where arithmetic ends, and the expansions inside it.

#include <algorithm>

#include "base/text.hpp"
#include "shell/syntax/quotations.hpp"
#include "shell/syntax/word_reader.hpp"

namespace spry::syntax {

bool WordReader::try_expression(Expression& expression) {
  const Input::Position start = input_.pin();
  const std::uint32_t earlier_rereads = std::exchange(work_.rereads, 0);
  const HereDocuments earlier_orphans = std::exchange(work_.orphans, {});
  input_.skip();
  WordReader reader(work_, input_);
  if (work_.is_bash) {
    expression = reader.expression(ExpressionEnd::parenthesis);
  } else {
    reader.read_posix_expression();
    expression = {reader.finish()};
  }
  // At the end of the input it is too soon to tell, and so an unclosed expression.
  if (!work_.failed() && (!input_.accept(')') || input_.peek() == Input::end_of_input)) {
    work_.fail_unclosed(input_, work_.is_bash ? "\"((\"" : "\"$((\"", "\"))\"", start.line);
  }
  const bool is_arithmetic = work_.failed() || input_.accept(')');
  HereDocuments orphans = std::exchange(work_.orphans, earlier_orphans);
  if (is_arithmetic) {
    work_.orphans.adopt(orphans);
  } else {
    input_.rewind(start);
    if (++work_.rereads > reread_limit) {
      work_.fail(input_, {},
                 {"subshells that start with \"$((\" are nested too deeply (the limit is ",
                  Decimal(reread_limit), "); write \"$( (\""});
    }
  }
  input_.unpin();
  work_.rereads = std::max(work_.rereads, earlier_rereads);
  return is_arithmetic;
}

/// Stops before an unmatched `)`.
void WordReader::read_posix_expression() {
  for (std::size_t depth = 0; !work_.failed();) {
    const char* stop = find_any<'(', ')', '$', '`', '\\', '\n'>(input_.cursor(), input_.end());
    append(input_.take_until(stop), Literal::quoted);
    const int byte = input_.peek();
    if (byte == Input::end_of_input || (byte == ')' && depth-- == 0)) return;
    if (byte == '(') ++depth;
    read_quoted_special(Quoting::double_quotes);
  }
}

Expression WordReader::expression(ExpressionEnd end) {
  const Excerpt source(input_);
  read_bash_expression(end);
  const bool is_operand = end == ExpressionEnd::offset || end == ExpressionEnd::brace;
  return {is_operand ? finish() : finish(source)};
}

void WordReader::read_bash_expression(ExpressionEnd end) {
  using enum ExpressionEnd;
  const char opener = end == bracket ? '[' : '(';
  const char closer = end == bracket ? ']' : ')';
  const bool in_braces = end == offset || end == brace;
  std::size_t depth = 0;
  std::size_t questions = 0;
  while (!work_.failed()) {
    append(input_.take_until(find_name_end(input_.cursor(), input_.end())), Literal::quoted);
    const int byte = input_.peek();
    if (byte == Input::end_of_input || (byte == '}' && in_braces) || (byte == ';' && end == clause))
      return;
    if (byte == opener || (byte == '[' && in_braces)) {
      ++depth;
    } else if (byte == closer || (byte == ']' && in_braces)) {
      if (depth == 0 && !in_braces) return;
      depth -= depth != 0 ? 1 : 0;
    } else if (byte == '?' && depth == 0) {
      ++questions;
    } else if (byte == ':' && depth == 0 && end == offset && questions-- == 0) {
      return;
    }
    read_expression_special(byte);
  }
}

/// Double quotes are removed. Single ones stay, for a subscript to use.
void WordReader::read_expression_special(int byte) {
  if (byte == '"') return read_double_quoted(Quoting::double_quotes);
  if (byte == '\\' && !is_escapable_in_double_quotes(input_.second())) {
    append(input_.take(), Literal::quoted);
    if (input_.peek_raw() != Input::end_of_input) append(input_.take(), Literal::quoted);
    return;
  }
  const bool decodes = byte == '$' && input_.second() == '\'';
  if (byte != '\'' && !decodes) return read_quoted_special(Quoting::double_quotes);
  if (decodes) input_.skip();
  append(input_.take(), Literal::quoted);
  decodes ? read_dollar_quoted(work_, input_) : read_single_quoted(work_, input_);
  append('\'', Literal::quoted);
}

/// Reads `$[...]` from its `[`.
void WordReader::read_bracketed_expression(bool quoted) {
  const std::uint32_t line = input_.line();
  input_.skip();
  close_literal();
  const Expression inner = WordReader(work_, input_).expression(ExpressionEnd::bracket);
  if (!work_.failed() && !input_.accept(']')) work_.fail_unclosed(input_, "\"$[\"", "\"]\"", line);
  add(PartKind::arithmetic, quoted).expression = work_.arena.make<Expression>(inner);
}

}  // namespace spry::syntax
