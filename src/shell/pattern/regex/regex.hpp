#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/ref.hpp"
#include "shell/pattern/regex/byte_set.hpp"
#include "shell/pattern/regex/character_set.hpp"

/// POSIX regular expressions over bytes, with GNU's extensions. The engine either gives the answer
/// that GNU's programs give in the C locale, or says that it cannot: it never guesses. For `=~`,
/// which has no program to fall back on, there is Options::as_regcomp.
namespace spry::regex {

enum class Syntax : std::uint8_t { basic, extended, fixed };

/// Where in the text a match must lie.
enum class Extent : std::uint8_t { anywhere, prefix, whole_text, whole_word };

struct Options {
  Syntax syntax = Syntax::basic;
  Extent extent = Extent::anywhere;
  bool ignore_case = false;
  /// Take every extended pattern that glibc's regcomp does, and answer every search that is within
  /// the budget. Where glibc is erratic, the groups are those of the preferred path.
  bool as_regcomp = false;
  bool utf8 = false;  // Match by characters. Only with `as_regcomp`.
};

/// How far a pattern's meaning on ASCII text depends on the locale, least first.
enum class LocaleUse : std::uint8_t {
  none,
  alphabet,   // Case folding, a negated list, or a range within 0-9, a-z or A-Z.
  collation,  // Any other range.
};

/// What a caller may need to know before it trusts a pattern.
struct Traits {
  /// Makes these hold for another pattern too, apart from `groups`.
  void include(const Traits& other) {
    locale_use = other.locale_use > locale_use ? other.locale_use : locale_use;
    reads_characters |= other.reads_characters;
    stray_backslash |= other.stray_backslash;
  }

  int groups = 0;
  LocaleUse locale_use = LocaleUse::none;
  bool reads_characters = false;  // On valid UTF-8, matching bytes might give another result.
  bool stray_backslash = false;   // As in `\-`, which some builds of grep warn about.
};

enum class Assertion : std::uint8_t {
  text_start,
  text_end,
  word_start,
  word_end,
  word_edge,
  no_word_edge,
  no_word_before,
  no_word_after,
};

constexpr bool is_anchor(Assertion kind) {
  return kind == Assertion::text_start || kind == Assertion::text_end;
}

constexpr std::uint16_t unbounded = 0xFFFF;

/// Group 0 is the whole match. Later groups than these are kept only with `as_regcomp`.
constexpr std::size_t kept_groups = 10;

struct Instruction {
  enum class Code : std::uint8_t {
    byte,            // Consumes `value`.
    set,             // Consumes a member of set `operand`.
    character,       // Consumes a member of character set `operand`.
    run,             // Consumes `least` to `most` members of set `operand`, most first.
    split,           // Goes on, and failing that goes to `operand`.
    jump,            // Goes to `operand`.
    save,            // Notes the position as group boundary `operand`.
    back_reference,  // Consumes the text of group `value`.
    check,           // Tests Assertion `value`.
    accept,
  };

  Code code;
  std::uint8_t value = 0;
  std::uint16_t operand = 0;
  std::uint16_t least = 0;
  std::uint16_t most = 0;
  std::uint16_t choice = 0;  // For `run` and `split`: numbers them from 0.
  std::uint16_t follow = 0;  // For `run`: the index of what can come after it.
};

/// What a program can do next from some instruction, short of the end of the text.
struct Lookahead {
  ByteSet bytes;
  bool accepts = false;
};

/// How to learn the groups that glibc would report.
enum class Submatches : std::uint8_t {
  preferred_path,  // Those of the greediest, leftmost path to the longest match.
  if_unambiguous,  // Only where every path to the longest match agrees.
  unknown,
};

/// A compiled pattern, for a Matcher to run.
struct Regex : Counted {
  /// The memory that it holds.
  std::size_t footprint() const;

  Options options;
  Traits traits;
  std::vector<Instruction> program;
  std::vector<ByteSet> sets;
  std::vector<CharacterSet> character_sets;
  std::vector<Lookahead> follows;
  Lookahead first;
  std::string required;  // Every match contains this.
  std::uint16_t choices = 0;
  Submatches submatches = Submatches::preferred_path;
  bool is_literal = false;  // It matches `required` and nothing else.
  bool is_anchored = false;
  bool has_back_references = false;
  bool has_inner_anchor = false;  // glibc lets such a ^ or $ match beside a newline.
};

/// The limits with `as_regcomp`. Without it they are far lower.
constexpr std::size_t longest_pattern = 30'000;
constexpr int deepest_nesting = 250;
constexpr std::size_t longest_program = 65'000;  // With each counted group written out.

/// Null if the pattern is invalid, too large, or not read alike by all of GNU's programs.
Ref<Regex> compile(std::string_view pattern, Options options);

/// Whether `compile` gives null on account of a limit.
bool is_too_large(std::string_view pattern, Options options);

/// As `compile`, but remembers recent patterns.
Ref<Regex> compile_cached(std::string_view pattern, Options options);

}  // namespace spry::regex
