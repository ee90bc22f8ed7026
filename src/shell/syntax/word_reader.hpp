#pragma once

#include <cstdint>
#include <string_view>

#include "shell/syntax/excerpt.hpp"
#include "shell/syntax/input.hpp"
#include "shell/syntax/tree.hpp"
#include "shell/syntax/workspace.hpp"

namespace spry::syntax {

constexpr bool ends_word(int byte) {
  return byte == Input::end_of_input || (class_of(byte) & byte_class::delimiter) != 0;
}

/// Whether a `(` after `text` starts an extglob group.
inline bool ends_in_group_sign(std::string_view text) {
  return !text.empty() && std::string_view("?*+@!").find(text.back()) != std::string_view::npos;
}

inline Part& set_kind(Part& part, PartKind kind, bool quoted) {
  part.kind = kind;
  part.quoted = quoted;
  return part;
}

inline Word word_of(const Part& part) {
  Word word;
  word.first = &part;
  word.count = 1;
  return word;
}

/// A word of one literal part, with no wildcard.
inline Word literal_word(Workspace& work, const Input& input, std::string_view text, bool quoted) {
  auto* part = work.arena.make<Part>();
  part->quoted = quoted;
  work.set_text(*part, text, input);
  return word_of(*part);
}

/// Where a word of bash's dialect stands.
enum class Role : std::uint8_t {
  operand,  // Its braces are text.
  argument,
  evaluated,    // An argument of `eval` and its like, in which `name=(...)` is text.
  declaration,  // An argument that may be a whole assignment.
};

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

  // The rest are for bash's dialect, and keep the source of what they read.

  Word bash_word(std::string_view start, unsigned classes, bool is_assignment, Role role);

  /// Reads what follows an assignment's `=`.
  void bash_value(Assignment& assignment);

  /// Reads from the `[` after a `name` that starts a command. Gives `word`, and false, if no `=`
  /// follows the subscript.
  bool subscripted(std::string_view name, Assignment& assignment, Word& word);

  /// What ends a subscript. The `]` is passed.
  enum class SubscriptEnd : std::uint8_t { bracket, bracket_in_braces, input };

  /// Starts after the `[`. Null if the `${ }` ends first.
  const Subscript* subscript(SubscriptEnd end);

  /// Starts after the `(`, and passes the `)`.
  const ArrayValue* array_value();

  /// The operand of `=~`.
  Word regex();

  /// A word that only a blank or a newline ends.
  Word listed_word();

  /// What ends an arithmetic expression, outside any parentheses or brackets of its own.
  enum class ExpressionEnd : std::uint8_t {
    parenthesis,
    bracket,
    clause,  // `;` or `)`
    offset,  // `}`, or a `:` that has no `?`
    brace,
  };

  /// Stops before what ends it.
  Expression expression(ExpressionEnd end);

  /// Starts at the second `(` of `((`, and passes the `))`. Returns false, with the input as it
  /// was, if they turn out to start subshells.
  bool try_expression(Expression& expression);

 private:
  enum class Literal : std::uint8_t { none, unquoted, quoted };

  /// The kinds of text in which only `$`, backquote and backslash are special.
  enum class Quoting : std::uint8_t { double_quotes, operand, double_quotes_in_operand, document };

  // Text and quoting: word_reader.cpp.
  void read_unquoted(unsigned closers);
  void read_unquoted_special(int byte, unsigned closers);
  void read_tilde(unsigned closers);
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
  void read_backquoted(bool quoted);

  // Arithmetic: expressions.cpp.
  void read_posix_expression();
  void read_bash_expression(ExpressionEnd end);
  void read_expression_special(int byte);
  void read_bracketed_expression(bool quoted);

  // bash's words: bash_words.cpp.
  void read_bash_unquoted();
  bool at_group();
  void read_group();
  void read_process();
  void splice(std::span<const Part> parts);
  void splice(const Subscript& subscript);
  Word finish(const Excerpt& source);
  Word finish_argument(const Excerpt& source);

  // Assignments and arrays: array_values.cpp.
  Word declaration(std::string_view start, const Excerpt& source);
  const ArrayValue* read_bash_value();
  void splice(const ArrayValue& array);
  ArrayValue::Element element();
  bool accept_assignment_sign(bool& appends, const Subscript& subscript, std::string_view name);

  // bash's `${ }`: extended_parameters.cpp.
  void read_bash_braced(bool quoted);
  int read_bash_parameter(Part& part, Extended& form);
  void read_bash_modifier(Part& part, Extended& form, int sign);
  void read_slice(Part& part, Extended& form);
  void read_replacement(Part& part, Extended& form);
  const Word* pattern_operand(unsigned closers);
  const Word* default_operand(bool quoted);
  void read_quoted_default();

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
    Part& part = set_kind(work_.items.push_default<Part>(), kind, quoted);
    part.opens_quotes = std::exchange(opens_quotes_, false);
    return part;
  }

  void add(Part part) {
    Part& place = add(part.kind, part.quoted);
    part.opens_quotes = place.opens_quotes;
    place = part;
  }

  Workspace& work_;
  Input& input_;
  std::size_t mark_;
  bool opens_quotes_ = false;  // For the next part.
  unsigned classes_ = 0;       // Of the unquoted literal bytes.
  Literal literal_ = Literal::none;
  bool in_assignment_ = false;
  bool has_group_ = false;
};

}  // namespace spry::syntax
