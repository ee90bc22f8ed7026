#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/ref.hpp"
#include "shell/pattern/regex/regex.hpp"

namespace spry::utilities::sed_script {

/// Stands between the texts of two -e or -f options. It ends a line, but not every construct may
/// span it.
constexpr char fragment_break = '\0';

struct Address {
  enum class Kind : std::uint8_t { none, line, last_line, pattern, every, later };

  Kind kind = Kind::none;
  std::uint32_t line = 0;
  std::uint32_t step = 0;     // For `every`, which is LINE~STEP, and `later`, which is +STEP.
  Ref<regex::Regex> pattern;  // Null for the empty pattern, which stands for the last one used.
};

/// A place in a replacement where part of the match goes, or where the case changes.
struct Insertion {
  std::uint32_t offset;
  std::uint32_t group;
  char case_escape = 0;  // One of E, L, U, l and u, instead of a group.
};

struct Command {
  char name = 0;
  bool negated = false;
  bool global = false;  // The flags of `s`.
  bool prints = false;
  Address first;
  Address last;

  /// For `{`, `b`, `t` and `T`, the command to go to; for `s`, the first match to replace; for `q`
  /// and `Q`, the exit status.
  std::uint32_t number = 0;

  /// For `a`, `c` and `i`, the lines; for `s`, the replacement without its insertions; for `y`,
  /// what each of the 256 bytes becomes.
  std::string text;

  Ref<regex::Regex> pattern;
  std::vector<Insertion> insertions;
  std::uint32_t highest_group = 0;
};

struct Script : Counted {
  std::size_t footprint() const { return sizeof(Script) + held_bytes; }

  std::vector<Command> commands;
  regex::Traits traits;  // Of all its patterns.
  std::size_t held_bytes = 0;
};

/// Null if the script is invalid, too large, or uses something that is left to the real sed.
Ref<Script> compile(std::string_view source, regex::Syntax syntax);

}  // namespace spry::utilities::sed_script
