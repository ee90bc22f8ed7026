#include "shell/builtins/support.hpp"

#include <climits>

#include "shell/builtins/bash_features.hpp"
#include "shell/builtins/help.hpp"
#include "sys/error.hpp"

namespace spry::builtins {

void print(Context& context, io::Pieces pieces) {
  for (const std::string_view piece : pieces) context.out.append(piece);
}

void print_padded(Context& context, std::string_view text, std::size_t width) {
  context.out.append(text);
  for (std::size_t column = text.size(); column < width; ++column) context.out.push_back(' ');
}

void report_write_error(Context& context, int error) {
  io::report(context.state, context.io, {context.name, ": write error: ", sys::error_text(error)});
}

int fail(Context& context, io::Pieces pieces) {
  context.complain(pieces);
  return state::status_error;
}

Result fail_special(Context& context, io::Pieces pieces) {
  context.complain(pieces);
  return special_error();
}

std::optional<std::int64_t> parse_padded(std::string_view text) {
  if (std::int64_t value = 0; parse_canonical(text, value)) return value;
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return parse_decimal(text);
}

std::optional<int> parse_count(Context& context, std::string_view text, int least) {
  const auto value = parse_padded(text);
  if (value && *value >= least && *value <= INT_MAX) return static_cast<int>(*value);
  context.complain({"Illegal number: ", text});
  return std::nullopt;
}

void refuse_name(Context& context, std::string_view word) {
  const bool is_element = name_length(word) > 0 && word.substr(name_length(word)).starts_with('[');
  if (context.state.rules->bash_messages)
    return context.complain({"`", word, "': not a valid identifier"});
  context.complain({word, ": bad variable name",
                    is_element ? " (an array is a bash feature; use spry --bash)"
                               : bash_note(context.name, word)});
}

bool refuse_readonly(Context& context, const state::Variable& variable) {
  context.complain({variable.name,
                    context.state.rules->bash_messages ? ": readonly variable" : ": is read only"});
  return false;
}

char OptionReader::last() {
  char latest = 0;
  while (const char letter = next()) latest = letter;
  return latest;
}

char OptionReader::take_value(char letter) {
  value_ = std::exchange(cluster_, {});
  if (!value_.empty()) return letter;
  if (rest_.empty()) return reject("No argument for option ", letter);
  value_ = rest_[0];
  rest_ = rest_.subspan(1);
  return letter;
}

char OptionReader::reject(std::string_view problem, char letter) {
  const std::string option{'-', letter};
  if (!context_.state.rules->bash_messages) {
    context_.complain({problem, option, bash_note(context_.name, option)});
  } else if (problem.starts_with("No")) {
    fail_with_usage(context_, {option, ": option requires an argument"});
  } else {
    refuse_option(context_, rest_.data()[-1], option);
  }
  failed_ = true;
  return 0;
}

}  // namespace spry::builtins
