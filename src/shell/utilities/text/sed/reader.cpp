#include "shell/utilities/text/sed/reader.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "shell/pattern/regex/parser.hpp"

namespace spry::utilities::sed_script {
namespace {

bool is_one_of(char byte, std::string_view bytes) {
  return bytes.find(byte) != std::string_view::npos;
}

/// The control character that a backslash and `letter` stand for.
std::optional<char> control_escape(char letter) {
  switch (letter) {
    case 'a': return '\a';
    case 'f': return '\f';
    case '\n':
    case 'n': return '\n';
    case 'r': return '\r';
    case 't': return '\t';
    case 'v': return '\v';
    default: return std::nullopt;
  }
}

}  // namespace

char Reader::take() {
  const char byte = peek();
  if (!at_end()) rest_.remove_prefix(1);
  return byte;
}

bool Reader::skip(char byte) {
  if (peek() != byte) return false;
  take();
  return true;
}

void Reader::skip_blanks() {
  while (skip(' ') || skip('\t')) {
  }
}

void Reader::skip_separators() {
  while (!at_end() && (is_space(peek()) || peek() == ';' || peek() == '#')) {
    if (take() != '#') continue;
    while (peek() != '\n') take();
  }
}

void Reader::expect_command_end() {
  skip_blanks();
  if (!is_one_of(peek(), "\n;}#")) fail();
}

std::optional<std::uint32_t> Reader::number() {
  constexpr std::uint32_t too_large_to_extend = 100'000'000;
  if (!is_digit(peek())) return std::nullopt;
  std::uint32_t value = 0;
  while (is_digit(peek())) {
    value = value * 10 + static_cast<std::uint32_t>(take() - '0');
    if (value >= too_large_to_extend && is_digit(peek())) fail();
  }
  return value;
}

std::string_view Reader::label() {
  skip_blanks();
  const std::string_view start = rest_;
  while (!is_space(peek()) && !is_one_of(peek(), ";}#")) take();
  const std::string_view name = start.substr(0, start.size() - rest_.size());
  if (peek() == '#' && !name.empty()) fail();  // Older versions take it as part of the label.
  return name;
}

char Reader::delimiter() {
  const char byte = take();
  if (is_one_of(byte, "\n\\[]") || static_cast<unsigned char>(byte) > 0x7F) fail();
  return byte;
}

std::string Reader::lines() {
  skip_blanks();
  if (skip('\\') && !skip('\n') && peek() == '\\') fail();
  if (peek() == '\n') fail();
  std::string text;
  for (char byte = take(); byte != '\n'; byte = take()) {
    if (byte == '\\') {
      byte = take();
      if (byte == '\n' && at_end()) fail();
      if (is_letter(byte) && !control_escape(byte)) fail();
      byte = control_escape(byte).value_or(byte);
    }
    text += byte;
  }
  return text += '\n';
}

std::optional<char> Reader::next_before(char delimiter) {
  const char byte = take();
  if (byte == '\n') fail();
  return byte == '\n' || byte == delimiter ? std::nullopt : std::optional(byte);
}

char Reader::take_escaped() {
  if (at_end() || rest_.front() == fragment_break) fail();
  return take();
}

/// The two digits after \x. Versions differ on whether other bytes keep a special meaning.
char Reader::control_code(char delimiter) {
  const char high = take();
  const char low = take();
  const std::size_t digit = std::string_view("0123456789abcdefABCDEF").find(low);
  const std::size_t code = (high == '1' ? 16 : 0) + (digit < 16 ? digit : digit - 6);
  const bool is_plain = is_one_of(high, "01") && digit != std::string_view::npos;
  if (!is_plain || code == 0 || code == '\n' || is_name_byte(delimiter)) fail();
  return static_cast<char>(code);
}

std::string Reader::pattern(char delimiter, regex::Syntax syntax) {
  std::string text;
  while (peek() != '\n' && peek() != delimiter) {
    if (peek() == '[') {
      copy_bracket(text);
      continue;
    }
    char byte = take();
    if (byte == '\\') {
      byte = take_escaped();
      if (byte == delimiter) {
        // Versions differ on whether it keeps a special meaning.
        const bool is_basic = syntax == regex::Syntax::basic;
        if (is_name_byte(byte) || is_one_of(byte, is_basic ? "$*.^" : "$*.^(){}|+?")) fail();
      } else if (const std::optional<char> control = control_escape(byte)) {
        byte = *control;
      } else if (byte == 'x') {
        byte = control_code(delimiter);
      } else {
        text += '\\';
      }
    }
    text += byte;
  }
  if (!skip(delimiter)) fail();
  return text;
}

/// The delimiter is an ordinary byte here, and so is a backslash unless it makes a control code.
void Reader::copy_bracket(std::string& pattern) {
  const std::size_t length = regex::bracket_length(rest_);
  if (length == 0) return fail();
  const std::string_view bracket = rest_.substr(0, length);
  rest_.remove_prefix(length);
  for (std::size_t at = 0; at < length; ++at) {
    if (bracket[at] == '\n' || bracket[at] == fragment_break) return fail();
    pattern += bracket[at];
    if (bracket[at] != '\\') continue;
    const char next = bracket[++at];
    if (next == '\n' || next == fragment_break || is_one_of(next, "cdox")) return fail();
    if (const std::optional<char> control = control_escape(next)) {
      pattern.back() = *control;
    } else {
      pattern += next;
    }
  }
}

void Reader::replacement(char delimiter, Command& command) {
  const auto insert = [&](int number) {
    const auto group = static_cast<std::uint32_t>(number);
    command.insertions.push_back({static_cast<std::uint32_t>(command.text.size()), group});
    command.highest_group = std::max(command.highest_group, group);
  };
  while (const std::optional<char> byte = next_before(delimiter)) {
    if (*byte == '&') {
      insert(0);
    } else if (*byte != '\\') {
      command.text += *byte;
    } else if (const char escaped = take_escaped(); escaped == delimiter) {
      if (is_name_byte(escaped)) fail();
      command.text += escaped;
    } else if (is_digit(escaped)) {
      insert(escaped - '0');
    } else if (escaped == 'x') {
      command.text += control_code(delimiter);
    } else if (is_one_of(escaped, "ELUlu")) {
      insert(0);
      command.insertions.back().case_escape = escaped;
    } else {
      if (is_one_of(escaped, "cdo")) fail();
      command.text += control_escape(escaped).value_or(escaped);
    }
  }
}

std::string Reader::byte_list(char delimiter) {
  std::string bytes;
  while (const std::optional<char> byte = next_before(delimiter)) {
    if (*byte != '\\') {
      bytes += *byte;
      continue;
    }
    const char escaped = take_escaped();
    const bool is_quoted = escaped == '\\' || escaped == delimiter;
    if (is_quoted ? is_name_byte(escaped) || escaped == '&' : !control_escape(escaped)) fail();
    bytes += control_escape(escaped).value_or(escaped);
  }
  return bytes;
}

}  // namespace spry::utilities::sed_script
