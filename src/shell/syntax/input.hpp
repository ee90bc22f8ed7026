#pragma once

#include <cstdint>
#include <string_view>

#include "base/arena.hpp"
#include "base/buffer.hpp"
#include "shell/syntax/scan.hpp"
#include "shell/syntax/source.hpp"
#include "shell/syntax/syntax_error.hpp"

namespace spry::syntax {

/// A cursor over a source's chunks, and over the texts of the aliases that were put before them.
/// Pointers into the text stay valid until a peek goes past the end of a line.
class Input {
 public:
  static constexpr int end_of_input = -1;

  struct Alias;

  struct Position {
    const Alias* alias;  // Null in the source's own text.
    std::size_t offset;
    std::uint32_t line;
  };

  /// One substitution of an alias. It never changes, so a Position can return to it.
  struct Alias {
    std::string_view name;
    std::string_view text;
    const Alias* origin;  // The substitution that gave the word which this one replaced.
    Position resume;
  };

  Input(Source& source, std::uint32_t line, bool is_file)
      : source_(&source), line_(line), at_file_start_(is_file) {}

  /// Reads `text`, which was cut out of another input while that was inside `origin`.
  Input(std::string_view text, std::uint32_t line, const Alias* origin)
      : cursor_(text.data()),
        end_(end_of(text)),
        window_(text),
        enclosing_(origin),
        line_(line),
        ended_(true) {}

  int peek_raw() { return cursor_ != end_ ? static_cast<unsigned char>(*cursor_) : refill(); }

  /// The next byte after any line continuations.
  int peek() {
    const int byte = peek_raw();
    return byte == '\\' ? skip_continuations() : byte;
  }

  /// Passes the byte that a peek returned, which is not a newline.
  void skip() { ++cursor_; }
  void skip_newline() {
    ++cursor_;
    ++line_;
  }

  /// Passes the byte that a peek returned, whatever it is.
  char take() {
    if (*cursor_ == '\n') ++line_;
    return *cursor_++;
  }

  bool accept(char wanted) {
    if (peek() != wanted) return false;
    skip();
    return true;
  }

  /// The text at hand, for scanning runs that hold no newline.
  const char* cursor() const { return cursor_; }
  const char* end() const { return end_; }
  std::string_view take_until(const char* stop) {
    return between(std::exchange(cursor_, stop), stop);
  }

  /// The byte after the one that a peek returned, if it is at hand; otherwise NUL.
  char second() const { return end_ - cursor_ > 1 ? cursor_[1] : '\0'; }

  /// Whether nothing follows the text at hand.
  bool is_last_text() const { return ended_ && alias_ == nullptr; }
  std::uint32_t line() const { return line_; }
  bool ended_with_newline() const { return ended_with_newline_; }

  /// The innermost substitution that the next byte came from.
  const Alias* origin() const { return alias_ != nullptr ? alias_ : enclosing_; }
  void push_alias(std::string_view name, std::string_view text, const Alias* origin);

  /// Whether an alias that ends in a blank has run out since the last call.
  bool passed_blank_alias() { return std::exchange(passed_blank_alias_, false); }

  /// Keeps the text from here on, so that `rewind` can return to it, until `unpin`.
  Position pin() {
    ++pins_;
    return position();
  }
  void unpin() { --pins_; }
  void rewind(Position position);

  /// The text from a pinned position to the cursor. It is joined in `spare` if an alias splits it.
  std::string_view text_since(Position start, Buffer& spare) const {
    if (start.alias != nullptr || alias_ != nullptr) [[unlikely]]
      return join_text_since(start, spare);
    return between(window_.data() + start.offset, cursor_);
  }

  void begin_command();
  bool skip_lines(std::string_view lines);
  void keep_text(bool keep) { keeps_text_ = keep; }
  std::string_view command_text() const;
  bool is_spent() const;
  void drop_line(bool even_if_untouched);

  /// Asks the source again when text is next needed: a terminal has more after an end of file.
  void forget_end() { ended_ = false; }

  /// Why the file cannot be a script, and was taken as empty; null if it can.
  const char* refusal() const { return refusal_; }

  /// Sets the error's place to `at` if that is on the current line, or else to the cursor.
  void locate(SyntaxError& error, const char* at, std::uint32_t line) const;

 private:
  int refill();
  int skip_continuations();
  void read_chunk();
  std::string_view examine_file_start(std::string_view chunk);
  void hold_clean(std::string_view chunk);
  std::string_view join_text_since(Position start, Buffer& spare) const;
  Position position() const;
  Position source_position() const;

  const char* cursor_ = nullptr;
  const char* end_ = nullptr;
  std::string_view window_;  // The source's text at hand: its last chunk, or `held_`.
  Source* source_ = nullptr;
  const Alias* alias_ = nullptr;
  const Alias* enclosing_ = nullptr;
  const char* refusal_ = nullptr;
  Buffer held_;
  Arena alias_arena_;
  std::size_t command_start_ = 0;
  std::uint32_t line_;
  std::uint32_t pins_ = 0;
  bool ended_ = false;
  bool ended_with_newline_ = false;  // The source's last chunk did.
  bool inside_command_ = false;
  bool keeps_text_ = false;
  bool passed_blank_alias_ = false;
  bool at_file_start_ = false;
  bool is_windows_file_ = false;
};

}  // namespace spry::syntax
