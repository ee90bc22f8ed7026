// The part of WordReader that reads `${ }` in bash's dialect.

#include "base/text.hpp"
#include "shell/syntax/parameter_signs.hpp"
#include "shell/syntax/quotations.hpp"
#include "shell/syntax/word_reader.hpp"

namespace spry::syntax {
namespace {

using Indirection = Extended::Indirection;

bool starts_indirect_name(int byte) {
  return is_name_byte(static_cast<char>(byte)) || byte == '#' || byte == '?' || byte == '@' ||
         byte == '*';
}

bool starts_modifier(int byte) {
  return std::string_view(":-=?+#%/^,~@").find(static_cast<char>(byte)) != std::string_view::npos;
}

/// The modifier of `^`, `,` or `~`. That of the doubled sign is the next.
Modifier case_modifier(int sign, bool is_doubled) {
  using enum Modifier;
  const Modifier single = sign == '^' ? upper_first : sign == ',' ? lower_first : toggle_first;
  return static_cast<Modifier>(static_cast<int>(single) + (is_doubled ? 1 : 0));
}

}  // namespace

void WordReader::read_bash_braced(bool quoted) {
  const std::uint32_t line = input_.line();
  input_.skip();
  close_literal();
  const Excerpt source(input_);
  Part part;
  set_kind(part, PartKind::parameter, quoted);
  Extended form;
  int sign = read_bash_parameter(part, form);
  if (sign == no_byte && input_.peek() != '}' && input_.peek() != Input::end_of_input) {
    if (part.modifier == Modifier::none && starts_modifier(input_.peek())) {
      sign = static_cast<unsigned char>(input_.take());
    } else {
      part.modifier = Modifier::invalid;
    }
  }
  if (sign != no_byte) read_bash_modifier(part, form, sign);
  if (part.modifier == Modifier::invalid) form.operand = default_operand(quoted);
  if (!work_.failed() && !input_.accept('}')) work_.fail_unclosed(input_, "\"${\"", "\"}\"", line);

  if (part.modifier == Modifier::invalid) {
    part.parameter = Parameter::named;
    part.variable = nullptr;
    work_.set_text(part, concatenate({"${", source.text(), ": bad substitution"}), input_);
  } else if (part.modifier > Modifier::invalid || form.subscript != nullptr ||
             form.indirection != Indirection::none) {
    work_.text.append("${");
    work_.text.append(source.text());
    form.source = work_.copy(work_.text.text());
    work_.text.truncate(0);
    part.kind = PartKind::extended;
    part.extended = work_.arena.make<Extended>(form);
    return add(part);
  }
  part.operand = form.operand;
  add(part);
}

/// As `read_braced_parameter`, with any `!` before it and any subscript after it.
int WordReader::read_bash_parameter(Part& part, Extended& form) {
  if (input_.peek() == '!' && starts_indirect_name(input_.second())) {
    input_.skip();
    form.indirection = Indirection::value;
    read_parameter(part, true);
  } else if (const int sign = read_braced_parameter(part); sign != no_byte) {
    return sign;
  }
  if (part.parameter == Parameter::count && part.modifier == Modifier::none &&
      input_.second() == '}' &&
      std::string_view("%=+/").find(static_cast<char>(input_.peek())) != std::string_view::npos) {
    part.modifier = Modifier::invalid;  // bash takes the sign for a parameter to be measured.
  }
  if (part.parameter != Parameter::named || part.modifier == Modifier::invalid) return no_byte;
  const bool is_indirect = form.indirection == Indirection::value;
  const int next = input_.peek();
  if (next == '[') {
    input_.skip();
    form.subscript = WordReader(work_, input_).subscript(SubscriptEnd::bracket_in_braces);
    if (form.subscript == nullptr || form.subscript->source.empty()) {
      part.modifier = Modifier::invalid;
    } else if (is_indirect && form.subscript->kind != Subscript::Kind::element &&
               input_.peek() == '}') {
      form.indirection = Indirection::keys;
    }
  } else if (is_indirect && (next == '@' || next == '*') && input_.second() == '}') {
    input_.skip();
    form.indirection = next == '@' ? Indirection::names_at : Indirection::names_star;
  }
  return no_byte;
}

/// Reads from after the first byte of a modifier, `sign`, up to the `}`.
void WordReader::read_bash_modifier(Part& part, Extended& form, int sign) {
  using enum Modifier;
  switch (sign) {
    case '/': return read_replacement(part, form);
    case '#':
    case '%':
      read_modifier(part, sign);
      form.operand = pattern_operand(byte_class::close_brace);
      return;
    case '^':
    case ',':
    case '~':
      part.modifier = case_modifier(sign, input_.accept(static_cast<char>(sign)));
      form.operand = pattern_operand(byte_class::close_brace);
      return;
    case '@': {
      const Word& letter = *pattern_operand(byte_class::close_brace);
      const bool is_one = letter.count == 1 && letter.first->kind == PartKind::literal &&
                          !letter.first->quoted && letter.first->size == 1;
      part.modifier = transform;
      form.transform = is_one ? *letter.first->bytes : '?';
      return;
    }
    case ':':
      part.modifier = test_modifier(input_.peek(), true);
      if (part.modifier == invalid) return read_slice(part, form);
      input_.skip();
      break;
    default: part.modifier = test_modifier(sign, false);
  }
  if (part.modifier != invalid) form.operand = default_operand(part.quoted);
}

void WordReader::read_slice(Part& part, Extended& form) {
  if (input_.peek() == '}') return;
  const auto read = [&](ExpressionEnd end) {
    return work_.arena.make<Expression>(WordReader(work_, input_).expression(end));
  };
  part.modifier = Modifier::slice;
  form.offset = read(ExpressionEnd::offset);
  form.length = input_.accept(':') ? read(ExpressionEnd::brace) : nullptr;
}

void WordReader::read_replacement(Part& part, Extended& form) {
  using enum Modifier;
  part.modifier = input_.accept('/')   ? replace_all
                  : input_.accept('#') ? replace_prefix
                  : input_.accept('%') ? replace_suffix
                                       : replace_first;
  if (part.modifier == replace_all && input_.accept('/')) {
    WordReader reader(work_, input_);
    reader.append('/', Literal::unquoted);
    reader.read_unquoted(byte_class::close_brace | byte_class::slash);
    form.operand = work_.arena.make<Word>(reader.finish());
  } else {
    form.operand = pattern_operand(byte_class::close_brace | byte_class::slash);
  }
  if (input_.accept('/')) form.replacement = pattern_operand(byte_class::close_brace);
}

const Word* WordReader::pattern_operand(unsigned closers) {
  WordReader reader(work_, input_);
  if (input_.peek() == '~') reader.read_tilde(closers);
  reader.read_unquoted(closers);
  return work_.arena.make<Word>(reader.finish());
}

const Word* WordReader::default_operand(bool quoted) {
  WordReader reader(work_, input_);
  reader.in_assignment_ = in_assignment_;
  if (quoted) {
    reader.read_quoted_default();
  } else {
    const int first = input_.peek();
    if (first == '~') reader.read_tilde(byte_class::close_brace);
    if ((first == '<' || first == '>') && input_.second() == '(') reader.read_process();
    reader.read_unquoted(byte_class::close_brace);
  }
  return work_.arena.make<Word>(reader.finish());
}

/// Single quotes here are text, yet outside POSIX mode they hide a `}` or a `"`.
void WordReader::read_quoted_default() {
  bool in_single_quotes = false;
  while (!work_.failed()) {
    const char* stop =
        find_any<'"', '\'', '$', '`', '\\', '\n', '}'>(input_.cursor(), input_.end());
    append(input_.take_until(stop), Literal::quoted);
    const int byte = input_.peek();
    if (byte == Input::end_of_input || (byte == '}' && !in_single_quotes)) return;
    const char next = input_.second();
    const bool may_translate = byte == '$' && !in_single_quotes && !work_.in_document;
    if (may_translate && next == '\'' && !work_.follows_posix) {
      input_.take_until(input_.cursor() + 2);
      open_literal(Literal::quoted);
      read_dollar_quoted(work_, input_);
    } else if ((may_translate && next == '"') || (byte == '"' && in_single_quotes)) {
      input_.skip();
    } else if (byte == '"') {
      read_double_quoted(Quoting::double_quotes_in_operand);
    } else if (byte == '\\' && next == '\'' && !in_single_quotes) {
      append(input_.take_until(input_.cursor() + 2), Literal::quoted);
    } else {
      in_single_quotes ^= byte == '\'' && !work_.follows_posix;
      read_quoted_special(Quoting::operand);
    }
  }
}

}  // namespace spry::syntax
