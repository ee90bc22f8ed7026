#pragma once

#include <cstdint>
#include <string_view>

#include "shell/utilities/awk/program.hpp"

namespace spry::utilities::awk {

/// An operator of one character is that character.
enum class Token : std::uint8_t {
  end = 0,
  newline = '\n',
  number = 128,
  string,
  name,
  called_name,  // With a parenthesis straight after it.
  builtin,
  update,      // Such as +=.
  step,        // ++ or --.
  comparison,  // Other than < and >.
  append,
  logical_and,
  logical_or,
  no_match,
  begin_word,
  end_word,
  function_word,
  if_word,
  else_word,
  while_word,
  for_word,
  do_word,
  in_word,
  getline_word,
  delete_word,
  print_word,  // Or printf.
  jump_word,   // Such as break or exit.
};

constexpr Token token(char symbol) { return static_cast<Token>(symbol); }

struct Lexeme {
  Token token = Token::end;
  Op op = Op::constant;  // Which one, where the token stands for several.
  std::uint8_t fewest_arguments = 0;
  std::uint8_t most_arguments = 0;
  std::string_view text = {};  // For a string, what is between the quotes.
  double number = 0;
};

class Lexer {
 public:
  explicit Lexer(std::string_view source) : rest_(source) { advance(); }

  const Lexeme& peek() const { return current_; }
  bool at(Token wanted) const { return current_.token == wanted; }
  bool at(char symbol) const { return at(token(symbol)); }

  Lexeme take();
  bool skip(Token wanted);
  bool skip(char symbol) { return skip(token(symbol)); }
  Lexeme expect(Token wanted);
  void expect(char symbol) { expect(token(symbol)); }
  void skip_newlines();

  /// Reads the present token, which starts with a slash, again as a regular expression.
  std::string_view take_regex();

 private:
  void advance();
  void skip_blanks();
  void read_number();
  void read_string();
  void read_word();
  void read_operator();
  void cut(std::size_t length);

  std::string_view rest_;
  Lexeme current_;
};

/// Whether some awk keeps the word for itself, other than as one of POSIX's variables.
bool is_reserved(std::string_view word);

}  // namespace spry::utilities::awk
