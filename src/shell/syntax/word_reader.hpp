#pragma once

#include <cstdint>
#include <string_view>

#include "shell/syntax/input.hpp"
#include "shell/syntax/tree.hpp"
#include "shell/syntax/workspace.hpp"

namespace spry::syntax {

constexpr bool ends_word(int byte) {
  return byte == Input::end_of_input || (class_of(byte) & byte_class::delimiter) != 0;
}

inline Part& set_kind(Part& part, PartKind kind, bool quoted) {
  part.kind = kind;
  part.quoted = quoted;
  return part;
}

/// A word of one literal part, with no wildcard.
inline Word literal_word(Workspace& work, const Input& input, std::string_view text, bool quoted) {
  auto* part = work.arena.make<Part>();
  part->quoted = quoted;
  work.set_text(*part, text, input);
  Word word;
  word.first = part;
  word.count = 1;
  return word;
}

/// Builds one word. Its parts gather on the workspace's items, and its last literal in the
/// workspace's text.
class WordReader {
 public:
  WordReader(Workspace& workspace, Input& input)
      : work_(workspace), input_(input), mark_(workspace.items.size()) {}

  /// Reads the rest of the word that began with the plain text `start`.
  Word word(std::string_view start, unsigned classes, bool is_assignment);

  /// Reads what follows an assignment's `=`.
  Word assigned_value();

  /// Reads all the input as a here-document's body.
  Word document();

 private:
  enum class Literal : std::uint8_t { none, unquoted, quoted };

  /// The kinds of text in which only `$`, backquote and backslash are special.
  enum class Quoting : std::uint8_t { double_quotes, operand, double_quotes_in_operand, document };

  // Text and quoting: word_reader.cpp.
  void read_unquoted(bool in_braces);
  void read_unquoted_special(int byte, bool in_braces);
  void read_tilde(bool in_braces);
  void read_double_quoted(Quoting quoting);
  int read_quoted(Quoting quoting);
  void read_quoted_special(Quoting quoting);
  const Word* braced_operand(bool quoted, std::uint32_t line);
  void push_literal();
  Word finish();

  // Expansions: expansions.cpp.
  void read_dollar(bool quoted);
  bool read_parameter(Part& part, bool in_braces);
  void read_position(Part& part, bool in_braces);
  void read_name(Part& part);
  void read_braced(bool quoted);
  int read_braced_parameter(Part& part);
  void read_modifier(Part& part, int first);
  void reject(Part& part, std::string_view bash_feature);
  void read_parenthesised(bool quoted);
  bool try_arithmetic(bool quoted);
  bool read_expression(std::uint32_t line);
  void read_backquoted(bool quoted);

  void close_literal() {
    if (literal_ != Literal::none) push_literal();
  }

  void open_literal(Literal kind) {
    if (literal_ != kind) close_literal();
    literal_ = kind;
  }

  void append(std::string_view text, Literal kind) {
    if (text.empty()) return;
    open_literal(kind);
    work_.text.append(text);
  }

  void append(char byte, Literal kind) {
    open_literal(kind);
    work_.text.push(byte);
  }

  /// The result is valid until the next part is added, to this word or to one inside it.
  Part& add(PartKind kind, bool quoted) {
    close_literal();
    return set_kind(work_.items.push_default<Part>(), kind, quoted);
  }

  void add(const Part& part) { add(part.kind, part.quoted) = part; }

  Workspace& work_;
  Input& input_;
  std::size_t mark_;
  unsigned classes_ = 0;  // Of the unquoted literal bytes.
  Literal literal_ = Literal::none;
  bool in_assignment_ = false;
};

}  // namespace spry::syntax
