#include "shell/utilities/awk/lexer.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "shell/utilities/awk/numbers.hpp"

namespace spry::utilities::awk {
namespace {

struct Spelling {
  char text[9];
  Token token;
  Op op = Op::constant;
  std::uint8_t fewest_arguments = 0;
  std::uint8_t most_arguments = 0;
};

constexpr Spelling words[] = {
    {"BEGIN", Token::begin_word},
    {"END", Token::end_word},
    {"atan2", Token::builtin, Op::atan2, 2, 2},
    {"break", Token::jump_word, Op::break_loop},
    {"close", Token::builtin, Op::close, 1, 1},
    {"continue", Token::jump_word, Op::continue_loop},
    {"cos", Token::builtin, Op::cos, 1, 1},
    {"delete", Token::delete_word},
    {"do", Token::do_word},
    {"else", Token::else_word},
    {"exit", Token::jump_word, Op::exit},
    {"exp", Token::builtin, Op::exp, 1, 1},
    {"fflush", Token::builtin, Op::fflush, 0, 1},
    {"for", Token::for_word},
    {"function", Token::function_word},
    {"getline", Token::getline_word},
    {"gsub", Token::builtin, Op::gsub, 2, 3},
    {"if", Token::if_word},
    {"in", Token::in_word},
    {"index", Token::builtin, Op::index, 2, 2},
    {"int", Token::builtin, Op::integer, 1, 1},
    {"length", Token::builtin, Op::length, 0, 1},
    {"log", Token::builtin, Op::log, 1, 1},
    {"match", Token::builtin, Op::match, 2, 2},
    {"next", Token::jump_word, Op::next},
    {"nextfile", Token::jump_word, Op::next_file},
    {"print", Token::print_word, Op::print},
    {"printf", Token::print_word, Op::printf},
    {"return", Token::jump_word, Op::return_value},
    {"sin", Token::builtin, Op::sin, 1, 1},
    {"split", Token::builtin, Op::split, 2, 3},
    {"sprintf", Token::builtin, Op::sprintf, 1, 200},
    {"sqrt", Token::builtin, Op::sqrt, 1, 1},
    {"sub", Token::builtin, Op::sub, 2, 3},
    {"substr", Token::builtin, Op::substr, 2, 3},
    {"tolower", Token::builtin, Op::tolower, 1, 1},
    {"toupper", Token::builtin, Op::toupper, 1, 1},
    {"while", Token::while_word},
};

constexpr Spelling pairs[] = {
    {"+=", Token::update, Op::add},
    {"-=", Token::update, Op::subtract},
    {"*=", Token::update, Op::multiply},
    {"/=", Token::update, Op::divide},
    {"%=", Token::update, Op::modulo},
    {"^=", Token::update, Op::raise},
    {"++", Token::step, Op::add},
    {"--", Token::step, Op::subtract},
    {"<=", Token::comparison, Op::less_or_equal},
    {"==", Token::comparison, Op::equal},
    {"!=", Token::comparison, Op::unequal},
    {">=", Token::comparison, Op::greater_or_equal},
    {">>", Token::append},
    {"&&", Token::logical_and},
    {"||", Token::logical_or},
    {"!~", Token::no_match},
};

constexpr std::string_view foreign_words =
    " ARGIND BEGINFILE BINMODE ENDFILE ERRNO FIELDWIDTHS FPAT FUNCTAB IGNORECASE LINT PREC PROCINFO"
    " ROUNDMODE RT SYMTAB TEXTDOMAIN adump and asort asorti bindtextdomain case compl dcgettext"
    " dcngettext default eval func gensub include isarray load lshift mkbool mktime namespace or"
    " patsplit rand rshift srand stopme strftime strtonum switch system systime typeof xor ";

const Spelling* find_word(std::string_view text) {
  for (const Spelling& word : words) {
    if (word.text[0] == text[0] && text == word.text) return &word;
  }
  return nullptr;
}

Lexeme lexeme_of(const Spelling& spelling) {
  return {spelling.token, spelling.op, spelling.fewest_arguments, spelling.most_arguments};
}

}  // namespace

bool is_reserved(std::string_view word) {
  if (word.size() < 2) return false;
  return find_word(word) != nullptr ||
         find_text(foreign_words, concatenate({" ", word, " "})) != word.npos;
}

Lexeme Lexer::take() {
  const Lexeme taken = current_;
  advance();
  return taken;
}

bool Lexer::skip(Token wanted) {
  if (!at(wanted)) return false;
  advance();
  return true;
}

Lexeme Lexer::expect(Token wanted) {
  if (!at(wanted)) refuse(unsupported_program);
  return take();
}

void Lexer::skip_newlines() {
  while (at(Token::newline)) advance();
}

std::string_view Lexer::take_regex() {
  const std::string_view text(current_.text.data() + 1, current_.text.size() - 1 + rest_.size());
  std::size_t list_start = text.npos;  // Where the first member of an open [...] is.
  for (std::size_t at = 0; at < text.size() && text[at] != '\n'; ++at) {
    const std::string_view here = text.substr(at);
    if (text[at] == '\\') {
      ++at;
    } else if (list_start != text.npos) {
      if (text[at] == ']' && at != list_start) list_start = text.npos;
      if (here.starts_with("[:")) at = std::min(text.find(']', at), text.size());
    } else if (text[at] == '[') {
      list_start = at + (here.starts_with("[^") ? 2 : 1);
    } else if (text[at] == '/') {
      rest_ = here.substr(1);
      advance();
      return text.substr(0, at);
    }
  }
  refuse(unsupported_program);
}

void Lexer::advance() {
  skip_blanks();
  current_ = {};
  if (rest_.empty()) return;
  if (is_name_start(rest_[0])) return read_word();
  if (is_digit(rest_[0]) || rest_[0] == '.') return read_number();
  if (rest_[0] == '"') return read_string();
  read_operator();
}

void Lexer::skip_blanks() {
  while (rest_.starts_with(' ') || rest_.starts_with('\t') || rest_.starts_with("\\\n")) {
    if (rest_ == "\\\n") refuse(disputed);
    rest_.remove_prefix(rest_[0] == '\\' ? 2 : 1);
  }
  if (rest_.starts_with('#')) rest_.remove_prefix(std::min(rest_.find('\n'), rest_.size()));
}

void Lexer::cut(std::size_t length) {
  current_.text = rest_.substr(0, length);
  rest_.remove_prefix(length);
}

void Lexer::read_number() {
  current_.token = Token::number;
  cut(scan_number(rest_, current_.number));
  const std::string_view text = current_.text;
  const bool may_be_octal = text.size() > 1 && text[0] == '0' && is_digit(text[1]);
  const bool runs_on = rest_.substr(0, 1).find_first_of(".eExX") == 0;
  if (text.empty() || (may_be_octal && current_.number > 7) || runs_on) refuse(disputed);
}

void Lexer::read_string() {
  constexpr std::size_t longest_in_mawk = 8000;
  rest_.remove_prefix(1);
  std::size_t at = 0;
  while (at < rest_.size() && rest_[at] != '"' && rest_[at] != '\n')
    at += rest_[at] == '\\' ? 2 : 1;
  if (at >= rest_.size() || rest_[at] != '"' || at > longest_in_mawk) refuse(unsupported_program);
  current_.token = Token::string;
  cut(at);
  rest_.remove_prefix(1);
}

void Lexer::read_word() {
  const std::size_t length = name_length(rest_);
  if (const Spelling* word = find_word(rest_.substr(0, length))) {
    current_ = lexeme_of(*word);
  } else {
    current_.token = rest_.substr(length).starts_with('(') ? Token::called_name : Token::name;
  }
  cut(length);
}

void Lexer::read_operator() {
  for (const Spelling& pair : pairs) {
    if (rest_.size() < 2 || rest_[0] != pair.text[0] || rest_[1] != pair.text[1]) continue;
    current_ = lexeme_of(pair);
    return cut(2);
  }
  if (rest_[0] == '|') refuse("awk runs a command");
  if (rest_[0] <= 0 || rest_[0] >= 0x7F) refuse(unsupported_program);
  current_.token = token(rest_[0]);
  cut(1);
}

}  // namespace spry::utilities::awk
