#include "shell/utilities/support/options.hpp"

namespace spry::utilities {
namespace {

bool is_option(std::string_view word) { return word.size() > 1 && word[0] == '-'; }

}  // namespace

Options::Options(Host& host, Arguments arguments, std::string_view letters,
                 std::span<const LongOption> long_options)
    : host_(host), rest_(arguments.subspan(1)), letters_(letters), long_options_(long_options) {}

char Options::next() {
  if (!cluster_.empty()) return next_short();
  if (!skip_operands()) return finish();
  const std::string_view word = rest_[0];
  rest_ = rest_.subspan(1);
  if (word == "--") return finish();
  host_.last_option = word;
  if (word[1] == '-') return next_long(word.substr(2));
  cluster_ = word.substr(1);
  return next_short();
}

/// Moves to the next option, if there is one.
bool Options::skip_operands() {
  std::size_t count = 0;
  while (count < rest_.size() && !is_option(rest_[count])) ++count;
  if (count == rest_.size()) return false;
  if (count == 0) return true;
  if (letters_.starts_with('+') || is_posixly_correct(host_)) return false;
  for (const std::string_view operand : rest_.first(count)) moved_.push_back(operand);
  rest_ = rest_.subspan(count);
  return true;
}

char Options::finish() {
  host_.last_option = {};
  if (moved_.empty()) return end;
  for (const std::string_view operand : rest_) moved_.push_back(operand);
  rest_ = {};
  return end;
}

char Options::next_short() {
  const char letter = cluster_[0];
  cluster_.remove_prefix(1);
  if (letter == ':' || letter == '+' || letters_.find(letter) == std::string_view::npos) {
    return unknown;
  }
  if (!takes_value(letter)) return letter;
  if (cluster_.empty()) return take_next_word(letter);
  value_ = cluster_;
  cluster_ = {};
  return letter;
}

char Options::next_long(std::string_view word) {
  const std::size_t equals = word.find('=');
  for (const LongOption& option : long_options_) {
    if (option.name != word.substr(0, equals)) continue;
    const bool wants_value = takes_value(option.letter);
    if (equals == std::string_view::npos) {
      return wants_value ? take_next_word(option.letter) : option.letter;
    }
    value_ = word.substr(equals + 1);
    return wants_value ? option.letter : unknown;
  }
  return unknown;
}

char Options::take_next_word(char letter) {
  value_ = "";
  if (is_marked(letter, "::")) return letter;
  if (rest_.empty()) return unknown;
  value_ = rest_[0];
  rest_ = rest_.subspan(1);
  return letter;
}

bool Options::is_marked(char letter, std::string_view mark) const {
  const std::size_t at = letters_.find(letter);
  return at != std::string_view::npos && letters_.substr(at + 1).starts_with(mark);
}

bool is_posixly_correct(Host& host) { return host.environment("POSIXLY_CORRECT") != nullptr; }

}  // namespace spry::utilities
