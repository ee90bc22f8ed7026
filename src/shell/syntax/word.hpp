#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "shell/syntax/caches.hpp"

/// The parsed form of a word. Every text in it is followed by a NUL and holds none.
namespace spry::syntax {

struct Assignment;
struct Expression;
struct Extended;
struct Node;
struct Word;

enum class PartKind : std::uint8_t {
  literal,       // `text`, with quotes and escapes already removed.
  tilde,         // `~text`.
  parameter,     // `$text` or `${text...}`, in a form that POSIX has.
  substitution,  // `$(body)` or backquotes; `body` is null if there is no command.
  arithmetic,    // `$((expression))` or `$[expression]`.
  // The rest are bash's.
  extended,        // Any other `${text...}`. Its operands are in `extended`.
  input_process,   // `<(body)`; `body` may be null.
  output_process,  // `>(body)`
};

enum class Parameter : std::uint8_t {
  named,
  positional,  // `index` is its number; 0 for $0.
  at,
  star,
  count,
  status,
  shell_pid,
  background_pid,
  options,
};

/// Users compare by order, so each family stays together.
enum class Modifier : std::uint8_t {
  none,
  length,
  use_default,           // ${v-w}
  use_default_if_empty,  // ${v:-w}
  assign_default,
  assign_default_if_empty,
  fail,
  fail_if_empty,
  use_alternative,               // ${v+w}
  use_alternative_unless_empty,  // ${v:+w}
  remove_shortest_prefix,
  remove_longest_prefix,
  remove_shortest_suffix,
  remove_longest_suffix,
  invalid,  // An error only if it is expanded. `text` is the whole message. Never `extended`.
  // The rest are only ever `extended`.
  slice,           // ${v:offset:length}
  replace_first,   // ${v/p/r}
  replace_all,     // ${v//p/r}
  replace_prefix,  // ${v/#p/r}
  replace_suffix,  // ${v/%p/r}
  upper_first,     // ${v^p}
  upper_all,
  lower_first,  // ${v,p}
  lower_all,
  toggle_first,  // ${v~p}
  toggle_all,
  transform,  // ${v@Q}
};

/// A piece of a word. Adjacent literals that are quoted alike are one part, except as
/// Word::assignment says. Empty quotes give an empty quoted literal, but quotes around other parts
/// add none: `"$@"` is exactly one part. An extglob group is unquoted literal text.
///
/// `quoted` is the effective quoting. In "${v-w}" the parts of w are quoted too. In "${v#w}" they
/// are quoted only by quotes inside the braces, as are those of a subscript, of any other pattern
/// and of a replacement. Within $(( )) and here-documents all are quoted.
struct Part {
  PartKind kind = PartKind::literal;
  bool quoted : 1 = false;
  /// It is `$name`, whose name takes in any name bytes that brace expansion puts after it.
  bool lacks_braces : 1 = false;
  bool opens_quotes : 1 = false;  // It is the first in its double quotes.
  /// bash joins lists in other ways in a here-document, and in [[ ]] or the word of `case`.
  bool is_in_document : 1 = false;
  bool is_tested : 1 = false;
  Parameter parameter = Parameter::named;
  Modifier modifier = Modifier::none;
  std::uint32_t size = 0;
  const char* bytes = "";
  union {
    const Word* operand = nullptr;  // Never null where the modifier of a `parameter` takes one.
    const Node* body;
    const Expression* expression;
    const Extended* extended;
    const Assignment* assignment;
  };
  union {
    mutable state::Variable* variable = nullptr;
    std::uint64_t index;
  };

  std::string_view text() const { return {bytes, size}; }
};

struct Word {
  const Part* first = nullptr;
  std::uint32_t count = 0;
  /// An unquoted literal part holds `*`, `?`, an extglob group, or a `[` that a `]` or an
  /// expansion could close.
  bool may_glob = false;
  /// It starts with an unquoted `name=`, so a declaration utility expands it as an assignment; in
  /// bash's dialect also with `name+=` or `name[subscript]=`.
  /// Such a word has tilde parts after the `=` and each `:`; they are plain text to other commands.
  bool is_assignment = false;
  /// Its unquoted literals hold a `{`, then a `,` or `..`, then a `}`, and it stands where bash
  /// expands braces. A `~` whose prefix would hold a brace is left as literal text.
  bool may_brace_expand : 1 = false;
  bool has_source : 1 = false;  // One more part, after the last, holds the word as it was written.
  mutable std::uint8_t shape = 0;
  mutable expand::KnownPatterns* patterns = nullptr;

  std::span<const Part> parts() const { return {first, count}; }

  /// As it was written. Only for bash's dialect, and not for the operands of `${ }` and `$(( ))`,
  /// nor for the value in `assignment`.
  std::string_view source() const {
    return has_source ? first[count].text() : count != 0 ? first->text() : "";
  }

  /// In bash's dialect, the tree of `name=value`, `name+=value` or `name=(...)` in a command whose
  /// name is written as declare, export, local, readonly or typeset. Null for any other word, and
  /// for one with a subscript or with braces to expand: those are expanded, and the text is read.
  /// The word is an ordinary one as well, whose first part ends at the `=`.
  const Assignment* assignment() const { return is_assignment ? first->assignment : nullptr; }
};

/// A word that is, or may be, evaluated as arithmetic.
struct Expression : Word {
  mutable const expand::CompiledArithmetic* program = nullptr;
};

struct Subscript {
  enum class Kind : std::uint8_t { element, at, star };

  Kind kind = Kind::element;  // The others are exactly `[@]` and `[*]`, which `key` also holds.
  /// Read as an unquoted word with no tildes, in which blanks are text. Whether it is a key or
  /// arithmetic depends on the variable. It has no parts for `[]`.
  Expression key;
  std::string_view source;  // Without the brackets.
};

/// The rest of a `${ }` in one of bash's forms.
struct Extended {
  enum class Indirection : std::uint8_t {
    none,
    value,       // ${!v}, ${!v[i]}, and ${!v[@]} with a modifier.
    keys,        // ${!v[@]} and ${!v[*]}
    names_at,    // ${!prefix@}
    names_star,  // ${!prefix*}
  };

  Indirection indirection = Indirection::none;
  char transform = 0;  // The letter after `@`; `?` if there is not exactly one.
  const Subscript* subscript = nullptr;
  union {
    const Word* operand = nullptr;  // A default or a pattern; never null where one is taken.
    const Expression* offset;
  };
  union {
    const Word* replacement = nullptr;  // Null if there is no second `/`.
    const Expression* length;           // Null if there is no second `:`.
  };
  std::string_view source;  // From `${` to `}`.
};

/// `name` or `name[subscript]`.
struct Reference {
  std::string_view name;
  const Subscript* subscript = nullptr;
  mutable state::Variable* variable = nullptr;
};

/// The `(...)` of an assignment.
struct ArrayValue {
  struct Element {
    const Subscript* subscript = nullptr;  // With one, `value` is read as an assignment's is.
    bool appends = false;                  // `[subscript]+=value`
    Word value;
  };
  std::span<const Element> elements;
};

struct Assignment {
  std::string_view name;
  Word value;  // No parts for `name=`. With `array`, its text as one literal.
  bool appends = false;
  mutable state::Variable* variable = nullptr;
  const Subscript* subscript = nullptr;
  const ArrayValue* array = nullptr;
};

}  // namespace spry::syntax
