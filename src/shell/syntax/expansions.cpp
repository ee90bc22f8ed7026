// The half of WordReader that reads what `$` and backquotes start.

#include <algorithm>

#include "base/text.hpp"
#include "shell/syntax/grammar.hpp"
#include "shell/syntax/parameter_signs.hpp"
#include "shell/syntax/quotations.hpp"
#include "shell/syntax/word_reader.hpp"

namespace spry::syntax {
namespace {

/// In the order of Parameter, from `at`.
constexpr char special_names[][2] = {"@", "*", "#", "?", "$", "!", "-"};

bool set_special(Part& part, int byte) {
  for (std::size_t i = 0; i < std::size(special_names); ++i) {
    if (special_names[i][0] != byte) continue;
    part.parameter = static_cast<Parameter>(static_cast<std::size_t>(Parameter::at) + i);
    part.bytes = special_names[i];
    part.size = 1;
    return true;
  }
  return false;
}

bool removes_pattern(Modifier modifier) {
  return modifier >= Modifier::remove_shortest_prefix &&
         modifier <= Modifier::remove_longest_suffix;
}

/// What bash means by `byte` after a parameter, if anything.
std::string_view bash_feature(const Part& part, int byte) {
  if (part.parameter == Parameter::background_pid && is_name_byte(static_cast<char>(byte))) {
    return "indirect expansion, ${!name},";
  }
  switch (byte) {
    case '/': return "replacement, ${name/pattern/text},";
    case ':': return "a substring, ${name:offset:length},";
    case '[': return "an array, ${name[index]},";
    case '^':
    case ',': return "case conversion, ${name^} or ${name,},";
    case '@': return "transformation, ${name@operator},";
    default: return {};
  }
}

}  // namespace

void WordReader::read_dollar(bool quoted) {
  input_.skip();
  const int byte = input_.peek();
  if (byte == '{') {
    return work_.is_bash ? work_.nested(input_, [&] { read_bash_braced(quoted); })
                         : read_braced(quoted);
  }
  if (byte == '(') return work_.nested(input_, [&] { read_parenthesised(quoted); });
  if (byte == '\'' && !quoted) {
    input_.skip();
    open_literal(Literal::quoted);
    return read_dollar_quoted(work_, input_);
  }
  if (is_name_start(static_cast<char>(byte))) {
    Part& part = add(PartKind::parameter, quoted);
    part.lacks_braces = true;
    return read_name(part);
  }
  if (work_.is_bash && byte == '"' && !quoted)
    return;  // $"..." has no catalogue to be translated by.
  if (work_.is_bash && byte == '[')
    return work_.nested(input_, [&] { read_bracketed_expression(quoted); });
  Part part;
  set_kind(part, PartKind::parameter, quoted);
  part.lacks_braces = true;
  if (read_parameter(part, false)) return add(part);
  append('$', quoted ? Literal::quoted : Literal::unquoted);
}

bool WordReader::read_parameter(Part& part, bool in_braces) {
  const int byte = input_.peek();
  if (is_name_start(static_cast<char>(byte))) {
    read_name(part);
  } else if (is_digit(static_cast<char>(byte))) {
    read_position(part, in_braces);
  } else if (set_special(part, byte)) {
    input_.skip();
  } else {
    return false;
  }
  return true;
}

void WordReader::read_position(Part& part, bool in_braces) {
  constexpr std::uint64_t beyond_any_argument = std::uint64_t{1} << 56U;
  close_literal();
  part.parameter = Parameter::positional;
  part.index = 0;
  do {
    const auto digit = static_cast<std::uint64_t>(work_.text.push(input_.take()) - '0');
    part.index = std::min(part.index * 10 + digit, beyond_any_argument);
  } while (in_braces && is_digit(static_cast<char>(input_.peek())));
  work_.set_text(part, work_.text.text(), input_);
  work_.text.truncate(0);
}

/// No literal is open, so the workspace's text can gather a name that comes in pieces.
void WordReader::read_name(Part& part) {
  const auto take_run = [&] {
    return input_.take_until(find_name_end(input_.cursor(), input_.end()));
  };
  std::string_view name = take_run();
  if (input_.cursor() == input_.end() || *input_.cursor() == '\\') {
    work_.text.append(name);
    while (is_name_byte(static_cast<char>(input_.peek()))) work_.text.append(take_run());
    name = work_.text.text();
  }
  work_.set_text(part, name, input_);
  work_.text.truncate(0);
}

void WordReader::read_braced(bool quoted) {
  const std::uint32_t line = input_.line();
  input_.skip();
  close_literal();
  Part part;
  set_kind(part, PartKind::parameter, quoted);
  const int sign = read_braced_parameter(part);
  if (sign == no_byte && part.modifier != Modifier::invalid && input_.accept('}')) return add(part);
  if (part.modifier == Modifier::none) {
    read_modifier(part, sign);
  } else if (part.modifier == Modifier::length) {
    reject(part, bash_feature(part, input_.peek()));
  }
  const bool is_operand_quoted = quoted && !removes_pattern(part.modifier);
  part.operand = work_.nested(input_, [&] { return braced_operand(is_operand_quoted, line); });
  add(part);
}

/// Reads the parameter, and a `#` that asks for its length. In `${#-w}` and its like, what seemed
/// to be the parameter is the modifier's sign, which is then returned.
int WordReader::read_braced_parameter(Part& part) {
  if (!input_.accept('#')) {
    if (!read_parameter(part, true)) reject(part, {});
    return no_byte;
  }
  const int next = input_.peek();
  if (!read_parameter(part, true)) {
    set_special(part, '#');
  } else if ((next == '#' || next == '?' || next == '-') && input_.peek() != '}') {
    set_special(part, '#');
    return next;
  } else {
    part.modifier = Modifier::length;
  }
  return no_byte;
}

void WordReader::read_modifier(Part& part, int first) {
  using enum Modifier;
  if (first == no_byte) {
    first = input_.peek();
    const bool is_sign =
        first == ':' || first == '#' || first == '%' || test_modifier(first, false) != invalid;
    if (!is_sign) return reject(part, bash_feature(part, first));
    input_.skip();
  }
  if (first == '#') {
    part.modifier = input_.accept('#') ? remove_longest_prefix : remove_shortest_prefix;
  } else if (first == '%') {
    part.modifier = input_.accept('%') ? remove_longest_suffix : remove_shortest_suffix;
  } else if (first != ':') {
    part.modifier = test_modifier(first, false);
  } else {
    part.modifier = test_modifier(input_.peek(), true);
    if (part.modifier == invalid) return reject(part, bash_feature(part, ':'));
    input_.skip();
  }
}

void WordReader::reject(Part& part, std::string_view bash_feature) {
  const std::string message =
      bash_feature.empty()
          ? concatenate({"Bad substitution: expected ",
                         part.size == 0 ? "a parameter" : "\"}\" or a modifier", " after \"${",
                         part.modifier == Modifier::length ? "#" : "", part.text(), "\""})
          : concatenate({"Bad substitution: ", bash_feature, bash_feature_hint});
  part.parameter = Parameter::named;
  part.variable = nullptr;
  work_.set_text(part, message, input_);
  part.modifier = Modifier::invalid;
}

void WordReader::read_parenthesised(bool quoted) {
  const std::uint32_t line = input_.line();
  input_.skip();
  close_literal();
  if (Expression expression; input_.peek() == '(' && try_expression(expression)) {
    add(PartKind::arithmetic, quoted).expression = work_.arena.make<Expression>(expression);
    return;
  }
  const Node* body = Grammar(work_, input_).substitution("$(", line);
  add(PartKind::substitution, quoted).body = body;
}

void WordReader::read_backquoted(bool quoted) {
  const Place start{input_.cursor(), input_.line()};
  const Input::Alias* origin = input_.origin();
  input_.skip();
  close_literal();
  const bool escapes_quotes = quoted && !(work_.is_bash && work_.in_document);
  Buffer command;
  for (;;) {
    command.append(input_.take_until(find_any<'`', '\\', '\n'>(input_.cursor(), input_.end())));
    if (input_.accept('`')) break;
    if (input_.peek() == Input::end_of_input) {
      return work_.fail_unclosed(input_, "backquote", "`", start.line);
    }
    char byte = input_.take();
    const int next = byte == '\\' ? input_.peek_raw() : no_byte;
    if (is_escapable_in_double_quotes(next) && (escapes_quotes || next != '"'))
      byte = input_.take();
    command.push_back(byte);
  }
  Input inner(command.view(), start.line, origin);
  const Node* body = work_.nested(input_, [&] {
    Grammar grammar(work_, inner);
    return work_.is_bash ? grammar.bash_backquoted() : grammar.backquoted();
  });
  add(PartKind::substitution, quoted).body = body;
  if (work_.failed()) work_.relocate_failure(input_, start);
}

}  // namespace spry::syntax
