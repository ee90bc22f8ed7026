#pragma once

#include <unistd.h>

#include <optional>
#include <string_view>

#include "shell/builtins/builtin.hpp"

namespace spry::builtins {

/// Empties Context::out when it ends.
class OutputScope {
 public:
  explicit OutputScope(Context& context) : out_(context.out) {}
  OutputScope(const OutputScope&) = delete;
  OutputScope& operator=(const OutputScope&) = delete;
  ~OutputScope() { out_.clear(); }

 private:
  Buffer& out_;
};

void print(Context& context, io::Pieces pieces);

/// Prints `text`, and blanks up to `width`.
void print_padded(Context& context, std::string_view text, std::size_t width);

[[gnu::cold]] void report_write_error(Context& context, int error);

/// Writes and empties Context::out. False, after a report, if that fails.
inline bool flush(Context& context) {
  const int error = context.io.write(STDOUT_FILENO, context.out.view());
  context.out.clear();
  if (error != 0) report_write_error(context, error);
  return error == 0;
}

/// Complains, and gives the status for an error.
[[gnu::cold]] int fail(Context& context, io::Pieces pieces);

/// What a special built-in returns once it has reported an error.
inline Result special_error() { return {state::status_error, state::Flow::error}; }

/// Complains, and gives `special_error()`.
[[gnu::cold]] Result fail_special(Context& context, io::Pieces pieces);

/// A decimal integer, which may have blanks around it.
std::optional<std::int64_t> parse_padded(std::string_view text);

/// A number from `least` to INT_MAX. Empty, after a report, if it is anything else.
std::optional<int> parse_count(Context& context, std::string_view text, int least = 0);

/// Reports that `word` is not a variable's name.
[[gnu::cold]] void refuse_name(Context& context, std::string_view word);

/// The variable of that name. Null, after a report, if it is not a name.
inline state::Variable* variable_named(Context& context, std::string_view name) {
  if (is_name(name)) return &context.state.variables.named(name);
  refuse_name(context, name);
  return nullptr;
}

/// Reports that the variable is read-only, and gives false.
[[gnu::cold]] bool refuse_readonly(Context& context, const state::Variable& variable);

/// False, after a report, if the variable is read-only.
template <typename Content>
bool assign(Context& context, state::Variable& variable, Content content) {
  return context.state.variables.assign(variable, content) || refuse_readonly(context, variable);
}

inline bool unset(Context& context, state::Variable& variable) {
  return context.state.variables.unset(variable) || refuse_readonly(context, variable);
}

/// The operands of a built-in that has no options.
inline Arguments operands_of(Arguments arguments) {
  return arguments.subspan(arguments.size() > 1 && arguments[1] == "--" ? 2 : 1);
}

/// Reads a built-in's options.
class OptionReader {
 public:
  /// In `letters`, a colon follows each option that takes a value.
  OptionReader(Context& context, Arguments arguments, const char* letters)
      : context_(context), rest_(arguments.subspan(1)), letters_(letters) {}

  /// The next letter; 0 at the end, or after a report of a wrong one.
  char next() {
    if (cluster_.empty() && !start_cluster()) return 0;
    const char letter = cluster_[0];
    cluster_.remove_prefix(1);
    const char* known = letters_;
    while (*known != '\0' && *known != letter) ++known;
    if (*known == '\0' || letter == ':') return reject("Illegal option ", letter);
    return known[1] == ':' ? take_value(letter) : letter;
  }

  /// Reads them all, and gives the last; 0 if there is none.
  char last();

  bool failed() const { return failed_; }
  std::string_view value() const { return value_; }
  Arguments operands() const { return rest_; }

 private:
  bool start_cluster() {
    if (rest_.empty() || rest_[0].size() < 2 || rest_[0][0] != '-') return false;
    cluster_ = rest_[0].substr(1);
    rest_ = rest_.subspan(1);
    return !same_text(cluster_, "-");
  }

  char take_value(char letter);
  [[gnu::cold]] char reject(std::string_view problem, char letter);

  Context& context_;
  Arguments rest_;
  const char* letters_;
  std::string_view cluster_;
  std::string_view value_;
  bool failed_ = false;
};

}  // namespace spry::builtins
