#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "shell/utilities/host.hpp"

namespace spry::utilities {

/// `--name` means `-letter`. Abbreviations are not known, so they reach the real program.
struct LongOption {
  std::string_view name;
  char letter;
};

/// Reads options as GNU's getopt_long does: they may follow operands, unless POSIXLY_CORRECT is
/// exported.
class Options {
 public:
  static constexpr char end = '\0';
  static constexpr char unknown = '?';  // Also for a value that is missing or unwanted.

  /// In `letters`, a colon follows each option that takes a value, and two follow one that may have
  /// it in the same word. A leading `+` makes the first operand end the options. A long option
  /// whose letter is not listed takes no value.
  Options(Host& host, Arguments arguments, std::string_view letters,
          std::span<const LongOption> long_options = {});

  char next();

  /// The value of the option that `next` returned. It is followed by a NUL.
  std::string_view value() const { return value_; }

  /// Complete once `next` has returned `end`.
  Arguments operands() const { return moved_.empty() ? rest_ : Arguments(moved_); }

 private:
  bool skip_operands();
  char finish();
  char next_short();
  char next_long(std::string_view word);
  char take_next_word(char letter);
  bool takes_value(char letter) const { return is_marked(letter, ":"); }
  bool is_marked(char letter, std::string_view mark) const;

  Host& host_;
  Arguments rest_;
  std::string_view letters_;
  std::span<const LongOption> long_options_;
  std::string_view cluster_;  // The unread letters of the current word.
  std::string_view value_;
  std::vector<std::string_view> moved_;  // Operands that stood before an option.
};

bool is_posixly_correct(Host& host);

}  // namespace spry::utilities
