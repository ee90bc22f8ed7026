#include "shell/syntax/quotations.hpp"

#include <climits>

namespace spry::syntax {
namespace {

int digit_value(int byte) {
  if (byte >= '0' && byte <= '9') return byte - '0';
  const int lower = byte | 0x20;
  return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : 16;
}

std::uint32_t read_number(Input& input, int base, int most_digits) {
  std::uint32_t number = 0;
  for (; most_digits > 0 && digit_value(input.peek_raw()) < base; --most_digits) {
    number = number * static_cast<std::uint32_t>(base) +
             static_cast<std::uint32_t>(digit_value(input.take()));
  }
  return number;
}

void append_utf8(Scratch& text, std::uint32_t code) {
  if (code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF)) code = 0xFFFD;
  constexpr std::uint32_t lead_marks[] = {0, 0xC0, 0xE0, 0xF0};
  unsigned trailing = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  text.push(static_cast<char>(lead_marks[trailing] | code >> (6 * trailing)));
  while (trailing-- > 0) text.push(static_cast<char>(0x80U | (code >> (6 * trailing) & 0x3FU)));
}

void append_escape(Scratch& text, std::uint32_t code) {
  text.append(code > 0xFFFF ? "\\U" : "\\u");
  for (int shift = code > 0xFFFF ? 28 : 12; shift >= 0; shift -= 4)
    text.push("0123456789ABCDEF"[(code >> shift) & 15U]);
}

char read_control(Input& input) {
  const char letter = input.take();
  if (letter == '\\' && input.peek_raw() == '\\') input.skip();
  return letter == '?' ? '\x7F' : static_cast<char>(letter & 0x1F);
}

/// Reads what follows a backslash. An unknown escape keeps its backslash.
void read_escape(Workspace& work, Input& input) {
  Scratch& text = work.text;
  constexpr std::string_view letters = "abefnrtv\\'\"";
  constexpr std::string_view meanings = "\a\b\x1B\f\n\r\t\v\\'\"";
  if (input.peek_raw() == Input::end_of_input) return;
  if (digit_value(input.peek_raw()) < 8) {
    text.push(static_cast<char>(read_number(input, 8, 3)));
    return;
  }
  const char letter = input.take();
  const int next = input.peek_raw();
  if (const std::size_t index = letters.find(letter); index != std::string_view::npos) {
    text.push(meanings[index]);
  } else if (work.is_bash && (letter == 'E' || letter == '?')) {
    text.push(letter == 'E' ? '\x1B' : '?');
  } else if (work.is_bash && letter == 'x' && next == '{') {
    input.skip();
    text.push(static_cast<char>(read_number(input, 16, INT_MAX)));
    if (input.peek_raw() == '}') input.skip();
  } else if (letter == 'x' && digit_value(next) < 16) {
    text.push(static_cast<char>(read_number(input, 16, 2)));
  } else if ((letter == 'u' || letter == 'U') && digit_value(next) < 16) {
    const std::uint32_t code = read_number(input, 16, letter == 'u' ? 4 : 8);
    code < 0x80 || work.decodes_unicode ? append_utf8(text, code) : append_escape(text, code);
  } else if (letter == 'c' && next != '\'' && next != Input::end_of_input) {
    text.push(read_control(input));
  } else {
    text.push('\\');
    text.push(letter);
  }
}

}  // namespace

void read_single_quoted(Workspace& work, Input& input) {
  const std::uint32_t line = input.line();
  for (;;) {
    work.text.append(input.take_until(find_any<'\'', '\n'>(input.cursor(), input.end())));
    const int byte = input.peek_raw();
    if (byte == '\'') return input.skip();
    if (byte == Input::end_of_input) return work.fail_unclosed(input, "quote", "'", line);
    work.text.push(input.take());
  }
}

void read_dollar_quoted(Workspace& work, Input& input) {
  const std::uint32_t line = input.line();
  const std::size_t start = work.text.size();
  while (input.peek_raw() != '\'' && input.peek_raw() != Input::end_of_input) {
    const char byte = input.take();
    if (byte == '\\') {
      read_escape(work, input);
    } else {
      work.text.push(byte);
    }
  }
  // No word can hold a NUL, so one ends the quotation's text.
  const std::size_t nul = work.text.text().find('\0', start);
  if (nul != std::string_view::npos) work.text.truncate(nul);
  if (!input.accept('\'')) work.fail_unclosed(input, "$' quote", "'", line);
}

}  // namespace spry::syntax
