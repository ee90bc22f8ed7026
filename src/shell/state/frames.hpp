#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace spry::state {

/// A function or a script that is running. Frames lie on the evaluator's stack.
struct Frame {
  enum class Kind : std::uint8_t {
    function,
    sourced,  // A dot script.
    main,     // The script that the shell was started with; -c and standard input have none.
  };

  Kind kind;
  std::uint32_t call_line;  // In the caller's file; 0 for `main`.
  std::string_view name;    // The function's, "source" or "main".
  std::string_view file;    // Where its commands were written.
  std::span<const std::string_view> arguments;
  const Frame* caller;  // Null for the outermost.
};

}  // namespace spry::state
