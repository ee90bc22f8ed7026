#pragma once

#include <cstdint>
#include <string>

namespace spry::syntax {

/// Ends a message that names a feature of bash.
constexpr char bash_feature_hint[] = " is a bash feature (turn it on with spry --bash)";

struct SyntaxError {
  /// What it lies directly inside, which decides how bash goes on.
  enum class Context : std::uint8_t {
    command,
    array,         // `name=(...)`: the line is dropped with status 1, and the script goes on.
    file,          // It is no script at all.
    substitution,  // `$(...)`: the shell ends, even from `eval`.
  };

  std::uint32_t line = 0;
  std::uint32_t column = 0;  // In characters, from 1.
  std::string message;       // One line, without a prefix.
  std::string source_line;   // Without its newline; empty at the end of the input.
  Context context = Context::command;
};

/// A character that only looks like shell syntax.
struct Stray {
  const char* description = nullptr;
  std::uint32_t line = 0;
};

/// What parsed as an ordinary command, but may be the cause of a later error at a `}` or `do`.
struct Suspects {
  // The last lines on which bash would have seen its own keywords, or 0.
  std::uint32_t function = 0;
  std::uint32_t select = 0;
  std::uint32_t double_bracket = 0;
  Stray stray;  // The latest.
};

}  // namespace spry::syntax
