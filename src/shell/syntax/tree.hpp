#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "base/arena.hpp"
#include "base/name_table.hpp"
#include "base/ref.hpp"
#include "shell/syntax/word.hpp"

/// The parsed form of a command. Every text in it is followed by a NUL and holds none.
namespace spry::syntax {

enum class RedirectionKind : std::uint8_t {
  read,           // <
  write,          // >
  clobber,        // >|
  append,         // >>
  read_write,     // <>
  copy_input,     // <&
  copy_output,    // >&
  here_document,  // `target` is the body, with tabs already stripped for <<-.
  // The rest are bash's. So is `>&file`, a `copy_output` whose target turns out to be no number.
  here_string,  // <<<
  write_both,   // &>
  append_both,  // &>>
  move_input,   // <&target-
  move_output,  // >&target-
};

/// A here-document as it was written.
struct DocumentSource {
  std::string_view delimiter;  // Without quotes.
  std::string_view body;
  bool is_quoted = false;
  bool strips_tabs = false;
};

struct Redirection {
  RedirectionKind kind = RedirectionKind::read;
  int descriptor = 0;  // The default is filled in.
  Word target;
  const Redirection* next = nullptr;
  const Reference* variable = nullptr;       // That of `{name}>`; then `descriptor` is the default.
  const DocumentSource* document = nullptr;  // Only in bash's dialect.
};

enum class NodeKind : std::uint8_t {
  simple,
  sequence,
  and_or,
  pipeline,
  negation,    // Wrapper
  background,  // Wrapper
  subshell,    // Wrapper
  redirected,
  conditional,
  loop,
  for_loop,
  case_clause,
  function_definition,
  // The rest are bash's.
  test,  // TestCommand
  arithmetic,
  arithmetic_loop,
  select_loop,  // ForLoop
  timed,
  coprocess,
  substituting,  // Wrapper, around a command whose own words hold a process substitution.
};

/// A node exists only where it has work to do: `{ a; }`, or a list or pipeline of one, is `a`.
struct Node {
  NodeKind kind = NodeKind::simple;
  mutable std::uint8_t shape = 0;
  std::uint8_t braces = 0;  // How many `{ }` were written around it.
  bool ends_line = false;   // In its list a newline follows it, rather than `;` or `&`.
  std::uint32_t line = 0;   // What LINENO is while it runs.

  template <typename T>
  const T& as() const {
    return static_cast<const T&>(*this);
  }
};

using Nodes = std::span<const Node* const>;

/// In bash's dialect it may be empty, as after a lone `!` or `time`.
struct Simple : Node {
  std::span<const Assignment> assignments;
  std::span<const Word> words;
  const Redirection* redirections = nullptr;
  mutable state::Command* command = nullptr;
  mutable const exec::TestForm* test = nullptr;
};

struct Sequence : Node {
  Nodes commands;
};

struct AndOr : Node {
  struct Link {
    const Node* command;
    bool after_success;  // It follows && rather than ||. Meaningless for the first.
  };
  std::span<const Link> links;
};

/// `a |& b` is read as `a 2>&1 | b`.
struct Pipeline : Node {
  Nodes stages;
};

struct Wrapper : Node {
  const Node* body = nullptr;
};

/// A compound command with redirections.
struct Redirected : Node {
  const Node* body = nullptr;
  const Redirection* redirections = nullptr;
};

/// `elif` is a Conditional in `otherwise`.
struct Conditional : Node {
  const Node* condition = nullptr;
  const Node* consequent = nullptr;
  const Node* otherwise = nullptr;  // May be null.
};

struct Loop : Node {
  const Node* condition = nullptr;
  const Node* body = nullptr;
  bool until = false;
};

struct ForLoop : Node {
  std::string_view name;  // In bash's dialect it may be no name, which is an error when it runs.
  std::span<const Word> words;  // The one word "$@" if there is no `in`.
  const Node* body = nullptr;
  mutable state::Variable* variable = nullptr;
};

struct CaseClause : Node {
  struct Item {
    std::span<const Word> patterns;
    const Node* body;         // May be null.
    bool falls_through;       // ;&
    bool tests_next = false;  // ;;&
  };
  Word subject;
  std::span<const Item> items;
};

struct FunctionDefinition : Node {
  std::string_view name;
  const Node* body = nullptr;
  std::uint32_t body_line = 0;  // That of its `{`.
  /// bash takes any word, but one with quotes or a `$` is an error when the definition runs.
  bool has_valid_name = true;
};

/// An expression inside `[[ ]]`. They nest no deeper than commands may.
struct Test {
  enum class Kind : std::uint8_t {
    unary,  // `-letter left`. A lone word is `-n`.
    // `left sign right`:
    matches,  // = and ==
    differs,
    matches_regex,  // The quoted parts of `right` stand for themselves.
    sorts_before,
    sorts_after,
    newer,
    older,
    same_file,
    equal,  // From here to `greater_or_equal` both sides are arithmetic.
    not_equal,
    less,
    less_or_equal,
    greater,
    greater_or_equal,
    // Of `operands`:
    negation,  // One.
    group,     // One, in parentheses.
    all,       // Two or more, joined by &&.
    any,
  };

  Kind kind = Kind::unary;
  char letter = 0;
  std::string_view sign;  // The operator as it was written.
  Expression left;
  Expression right;
  std::span<const Test* const> operands;
  mutable exec::PreparedTest* prepared = nullptr;
};

struct TestCommand : Node {
  const Test* test = nullptr;
};

/// `((expression))`, which is read as in `$(( ))`: double quotes are removed.
struct ArithmeticCommand : Node {
  Expression expression;
};

/// `for ((start; condition; step))`. One that is left out is `1`, as bash shows it.
struct ArithmeticLoop : Node {
  Expression start;
  Expression condition;
  Expression step;
  const Node* body = nullptr;
};

struct Timed : Node {
  const Node* body = nullptr;  // Any `!` is inside it.
  bool is_portable = false;    // -p
};

struct Coprocess : Node {
  Word name;  // COPROC if none is given.
  const Node* body = nullptr;
};

/// Owns trees, and what is compiled from them. It points into no source text.
struct Unit : Counted {
  void clear() {
    pins.clear();
    arena.clear();
  }

  Arena arena;
  Pins pins;                // On the variables and commands that its trees have resolved.
  std::string_view origin;  // The file to name in messages. Its text outlives the unit.
};

}  // namespace spry::syntax
