#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "base/arena.hpp"
#include "shell/pattern/bracket.hpp"
#include "shell/pattern/glob_options.hpp"

namespace spry::pattern {

/// A shell pattern that has groups, or ignores case. All its states are followed at once, so time
/// is linear in the text. A `!( )` that can be entered at many places multiplies that by their
/// number, and deeper ones once more in all.
class GlobAutomaton {
 public:
  static constexpr std::size_t none = static_cast<std::size_t>(-1);

  struct State {
    enum class Kind : std::uint8_t {
      accept,
      character,  // Consumes `code`.
      any,
      bracket,
      star,      // Consumes anything and stays, or goes on.
      fork,      // Goes on, and also to `other`.
      negation,  // Consumes any text that does not lead from `other` to an `accept`.
    };

    Kind kind = Kind::accept;
    char32_t code = 0;
    std::uint32_t next = 0;
    std::uint32_t other = 0;
    const Bracket* bracket = nullptr;
  };

  /// For reading the text in one direction.
  struct Program {
    std::span<const State> states;
    std::uint32_t entry = 0;
  };

  enum class Goal : std::uint8_t { shortest, longest };

  static bool has_group(std::string_view pattern);
  static const GlobAutomaton* compile(Arena& arena, std::string_view pattern, GlobOptions options);

  /// Each gives the length of the match in bytes, or `none`. With `hides_dot`, no wildcard
  /// matches at the start of the text.
  std::size_t prefix(std::string_view text, Goal goal, bool hides_dot = false) const;
  std::size_t suffix(std::string_view text, Goal goal) const;

  /// False if no match can start with this byte.
  bool may_start_with(char byte) const;

 private:
  friend class AutomatonCompiler;

  template <bool forward>
  std::size_t affix(std::string_view text, Goal goal, bool hides_dot) const;

  Program forward_;
  Program backward_;
  GlobOptions options_;
  std::span<const State> openers_;  // What can consume first; empty if that could be anything.
  const Bracket* run_ = nullptr;    // Set if the whole pattern is +([set]) or *([set]).
  bool run_may_be_empty_ = false;
};

}  // namespace spry::pattern
