#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "shell/utilities/text/sed/script.hpp"

namespace spry::utilities::sed_script {

/// Cuts a script into words and texts, and undoes their escapes. After the first failure it acts
/// as if the script had ended.
class Reader {
 public:
  explicit Reader(std::string_view source) : rest_(source) {}

  bool failed() const { return failed_; }
  bool at_end() const { return rest_.empty(); }

  void fail() {
    failed_ = true;
    rest_ = {};
  }

  /// The end of the script and of a fragment both read as a newline.
  char peek() const { return at_end() || rest_.front() == fragment_break ? '\n' : rest_.front(); }
  char take();
  bool skip(char byte);
  void skip_blanks();

  /// Passes all that may stand between two commands, comments included.
  void skip_separators();
  void expect_command_end();

  std::optional<std::uint32_t> number();
  std::string_view label();
  char delimiter();

  /// The operand of `a`, `c` or `i`, with its final newline.
  std::string lines();

  // These read up to and including `delimiter`.
  std::string pattern(char delimiter, regex::Syntax syntax);
  void replacement(char delimiter, Command& command);
  std::string byte_list(char delimiter);

 private:
  /// The next byte of a delimited text, unless the text ends here.
  std::optional<char> next_before(char delimiter);
  char take_escaped();
  char control_code(char delimiter);
  void copy_bracket(std::string& pattern);

  std::string_view rest_;
  bool failed_ = false;
};

}  // namespace spry::utilities::sed_script
