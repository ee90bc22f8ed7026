#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "base/arena.hpp"
#include "base/ref.hpp"
#include "shell/utilities/awk/dialect.hpp"
#include "shell/utilities/awk/pattern.hpp"
#include "shell/utilities/awk/value.hpp"

namespace spry::utilities::awk {

/// How deep statements and expressions may nest, a chain such as `a + b + c` included.
inline constexpr int deepest_nesting = 100;

/// The same for all the functions that are running at once, taken together.
inline constexpr int deepest_calls = 2000;

/// The first global variables.
namespace special {
enum Slot : std::uint16_t {
  nf,
  nr,
  fnr,
  fs,
  rs,
  ofs,
  convfmt,
  ofmt,
  // Assigning to those from here on has no further effect.
  ors,
  subsep,
  filename,
  rstart,
  rlength,
  argc,
  argv,
  environment,
  count
};
}  // namespace special

struct Node;

/// A global name, or a parameter.
struct Symbol {
  enum class Type : std::uint8_t { unknown, scalar, array, function };

  std::string_view name = {};
  Symbol* next = nullptr;        // Among the globals, or the parameters of one function.
  Symbol* same_type = nullptr;   // While compiling: leads to the symbol that holds its type.
  Symbol* parameters = nullptr;  // For a function, as are the next two.
  const Node* body = nullptr;
  std::uint16_t parameter_count = 0;
  std::uint16_t slot = 0;
  Type type = Type::unknown;
  bool is_local = false;
};

/// The comments name a node's operands in order. A list is linked by `next`.
enum class Op : std::uint8_t {
  constant,
  variable,     // `symbol`.
  field,        // Index.
  element,      // List of subscripts; `symbol`.
  group,        // List.
  regex,        // `pattern`.
  has_element,  // As `element`.
  assign,       // Target, value.
  update,       // Target, value; `detail` is the arithmetic.
  post_update,  // Likewise, but gives the old value.
  add,
  subtract,
  multiply,
  divide,
  modulo,
  raise,
  negate,
  to_number,
  less,
  less_or_equal,
  equal,
  unequal,
  greater_or_equal,
  greater,
  matches,
  logical_not,
  logical_and,
  logical_or,
  choose,       // Condition, then, else.
  concatenate,  // List.
  call,         // List; `symbol`.
  getline,      // Target, file. Each may be null.
  // Built-in functions, with up to three operands. sprintf has a list.
  atan2,
  close,
  cos,
  exp,
  fflush,
  gsub,
  index,
  integer,
  length,
  log,
  match,
  sin,
  split,
  sprintf,
  sqrt,
  sub,
  substr,
  tolower,
  toupper,
  // Statements, besides expressions.
  block,    // List.
  if_else,  // Condition, then, else.
  loop,     // Condition, body, step. The first and last may be null.
  do_loop,  // Condition, body.
  for_in,   // Variable, body; `symbol`.
  print,    // List, file; `detail` is `add` to append.
  printf,   // Likewise.
  remove,   // As `element`. With no list, the whole array.
  range,    // First pattern, last pattern; `symbol` is a hidden variable: whether it is open.
  break_loop,
  continue_loop,
  next,
  next_file,
  exit,          // Status or null.
  return_value,  // Value or null.
};

struct Node {
  Op op = Op::constant;
  Op detail = Op::constant;
  std::uint16_t height = 0;
  std::uint32_t weight = 0;  // How many nodes it is made of.
  Node* first = nullptr;
  Node* second = nullptr;
  Node* third = nullptr;
  Node* next = nullptr;
  Symbol* symbol = nullptr;
  Pattern* pattern = nullptr;
  Value value = {};
};

/// Whether some awk takes the expression for a regular expression, and not for its match with $0.
inline bool may_be_regex(const Node& node) {
  if (node.op == Op::choose) return may_be_regex(*node.second) || may_be_regex(*node.third);
  return node.op == Op::group ? may_be_regex(*node.first) : node.op == Op::regex;
}

struct Program : Counted {
  std::size_t footprint() const;

  /// The global of that name, or null.
  Symbol* find(std::string_view name) const;

  static constexpr std::size_t buckets = 64;

  const char* refusal = nullptr;  // If set, the real program runs, and the rest means nothing.
  Node* begin = nullptr;          // Lists of statements.
  Node* rules = nullptr;
  Node* end = nullptr;
  Symbol* globals[buckets] = {};
  std::uint16_t global_count = 0;
  bool uses_environment = false;
  std::size_t node_count = 0;
  std::vector<Ref<Pattern>> patterns;
  Arena arena{2048};
};

/// Never null: see Program::refusal.
Ref<Program> compile(std::string_view source, Dialect dialect);

}  // namespace spry::utilities::awk
