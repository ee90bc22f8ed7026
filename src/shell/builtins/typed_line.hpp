#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

namespace spry::builtins {

/// The line that `read -e` edits: keys in, and what the terminal must show out.
/// It takes each character to be one column wide.
class TypedLine {
 public:
  enum class Progress : unsigned char { goes_on, accepted, input_ended };

  explicit TypedLine(std::string_view initial) { replace(0, 0, initial); }

  Progress type(char byte);

  std::string_view text() const { return text_; }
  std::string take_echo() { return std::exchange(echo_, {}); }

 private:
  void press(std::string_view key);
  std::size_t previous() const;
  std::size_t next() const;
  std::size_t word_start() const;
  void move_to(std::size_t position);
  void replace(std::size_t from, std::size_t to, std::string_view text);

  std::string text_;
  std::size_t cursor_ = 0;
  std::string key_;  // The bytes of an unfinished one.
  std::string echo_;
};

}  // namespace spry::builtins
