#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

#include "base/arena.hpp"
#include "base/buffer.hpp"
#include "shell/pattern/glob_options.hpp"

namespace spry::pattern {

class GlobAutomaton;
struct GlobStep;

/// A shell pattern, in which `/` and `.` are not special and a backslash quotes the next
/// character. It lives wholly in its arena. No search backtracks over a star.
class Glob {
 public:
  static constexpr std::size_t none = static_cast<std::size_t>(-1);

  struct Match {
    std::size_t start = none;  // `none` if there is no match.
    std::size_t size = 0;
  };

  static const Glob* compile(Arena& arena, std::string_view pattern, GlobOptions options);
  static const Glob* compile(Arena& arena, std::string_view pattern, bool utf8) {
    return compile(arena, pattern, {.utf8 = utf8});
  }

  bool matches(std::string_view text) const {
    const std::size_t size = literal_.size();
    switch (shape_) {
      case Shape::literal: return text.size() == size && is_literal_at(text.data());
      case Shape::anything: return true;
      case Shape::literal_first: return text.size() >= size && is_literal_at(text.data());
      case Shape::literal_last:
        return text.size() >= size && is_literal_at(text.data() + text.size() - size);
      case Shape::not_empty: return !text.empty();
      default: return search(text);
    }
  }

  /// Each gives the length of the match in bytes, or `none`.
  std::size_t shortest_prefix(std::string_view text) const;
  std::size_t longest_prefix(std::string_view text) const;
  std::size_t shortest_suffix(std::string_view text) const;
  std::size_t longest_suffix(std::string_view text) const;

  /// The longest of the matches that start nearest to `from`, which is at most the size of `text`.
  /// It may be empty.
  Match find(std::string_view text, std::size_t from = 0) const;

  /// For a file's name that starts with a dot, which no wildcard may match.
  bool matches_hidden(std::string_view name) const;

  /// Whether it matches one text only. Then `literal` is its text without the escapes, before a
  /// NUL.
  bool is_literal() const { return is_literal_; }
  std::string_view literal() const { return literal_; }

  bool starts_with_literal_dot() const;

 private:
  friend class GlobCompiler;

  enum class Shape : std::uint8_t {
    literal,
    anything,        // *
    literal_first,   // text*
    literal_last,    // *text
    not_empty,       // ?*
    literal_inside,  // *text*
    bracket_inside,  // *[set]*, where the set decides by bytes.
    general,
    automaton,  // It has no steps.
  };

  bool is_literal_at(const char* text) const {
    constexpr std::size_t worth_a_call = 12;
    if (literal_.size() >= worth_a_call) {
      return *text == literal_[0] && std::memcmp(text, literal_.data(), literal_.size()) == 0;
    }
    for (const char byte : literal_) {
      if (*text++ != byte) return false;
    }
    return true;
  }

  bool search(std::string_view text) const;

  template <bool forward, bool longest>
  std::size_t affix(std::string_view text) const;

  std::string_view literal_;  // The text of all the literal steps.
  const GlobStep* first_ = nullptr;
  union {
    const GlobStep* last_ = nullptr;
    const GlobAutomaton* automaton_;
  };
  Shape shape_ = Shape::general;
  bool utf8_ = false;
  bool is_literal_ = true;
};

/// Appends `text` to a pattern so that it matches only itself, inside brackets too.
void append_quoted(Buffer& pattern, std::string_view text);

}  // namespace spry::pattern
