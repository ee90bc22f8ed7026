#pragma once

#include <cstdint>
#include <string_view>

#include "base/arena.hpp"
#include "shell/syntax/input.hpp"
#include "shell/syntax/parser_options.hpp"
#include "shell/syntax/source.hpp"
#include "shell/syntax/syntax_error.hpp"
#include "shell/syntax/tree.hpp"

namespace spry::syntax {

/// Turns text into trees, one complete command at a time. NUL bytes are dropped.
/// It is small, and making one allocates nothing.
class Parser {
 public:
  enum class Status : std::uint8_t {
    command,
    blank,  // An empty line, or a comment.
    end,
    error,
  };

  struct Result {
    Status status;
    const Node* command;  // Null unless the status is `command`.
  };

  explicit Parser(Source& source, ParserOptions options = {})
      : input_(source, options.first_line, options.is_file), options_(options) {}

  /// Reads up to a command's newline and here-documents, and no further.
  /// After `end`, another call asks the source again.
  Result next(Arena& arena);

  /// A command may change these, so a script's reader sets them before each `next`.
  ParserOptions& options() { return options_; }

  /// Reads all the input as a here-document's body; null on error.
  const Word* expandable_text(Arena& arena);

  /// Between commands: passes `text` if the input goes on with just those lines. They may be what
  /// `last_text` once gave.
  bool skip_text(std::string_view text) { return input_.skip_lines(text); }
  bool has_met_end() const { return input_.is_last_text(); }
  std::uint32_t line() const { return input_.line(); }

  /// Whether only blanks, newlines and comments are left of the text at hand. It never reads.
  bool chunk_is_spent() const { return input_.is_spent(); }

  /// The source text that the last `next` consumed, if `keep_text` was on.
  std::string_view last_text() const { return input_.command_text(); }
  void keep_text(bool keep) { input_.keep_text(keep); }

  const SyntaxError& error() const { return error_; }

  /// Whether the last command, though valid, is surely not what was meant. `error` says why.
  bool has_warning() const { return has_warning_; }

  /// Drops the rest of the line, and of any aliases, after an error or an interrupt.
  void recover() { input_.drop_line(std::exchange(failed_, false)); }

 private:
  Input input_;
  ParserOptions options_;
  SyntaxError error_;
  Suspects suspects_;
  bool failed_ = false;
  bool has_warning_ = false;
};

}  // namespace spry::syntax
