#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "base/arena.hpp"

namespace spry::arith {

enum class Operation : std::uint8_t {
  load,  // Pushes the accumulator, and loads the operand.
  // accumulator = accumulator OP operand; from the stack, popped OP accumulator.
  power,
  multiply,
  divide,
  remainder,
  add,
  subtract,
  shift_left,
  shift_right,
  less,
  less_or_equal,
  greater,
  greater_or_equal,
  equal,
  not_equal,
  bit_and,
  bit_xor,
  bit_or,
  // On the accumulator alone.
  negate,
  complement,
  logical_not,
  to_boolean,
  pop,
  store,
  // Like `load` of a variable, which also changes by `step`.
  step_then_load,
  load_then_step,
  // On `element`.
  store_element,
  locate,         // Like `load`, and also pushes the element's place.
  store_located,  // Pops that place.
  // These skip `value` instructions.
  skip,
  skip_if_zero_else_pop,
  skip_if_nonzero_else_pop,
  pop_and_skip_if_zero,
  // One of these is last.
  finish,
  fail,  // The text has an error.
};

enum class Operand : std::uint8_t { constant, variable, argument, stack, element };

struct Element;

struct Instruction {
  Operation operation;
  Operand operand;
  std::int8_t step;
  std::uint32_t position;  // In the source, for an error's message.
  union {
    std::int64_t value;  // A constant, an argument's index, or a distance.
    void* variable;
    const Element* element;
  };
};

enum class Error : std::uint8_t {
  none,
  // In the text.
  missing_operand,
  missing_operator,
  missing_parenthesis,
  missing_colon,
  missing_branch,
  missing_bracket,
  unknown_operator,
  assigns_to_value,
  increments_value,
  decrements_value,
  invalid_number,
  invalid_base,
  missing_digits,
  digit_beyond_base,
  too_deep,
  subscripts_too_deep,
  // In the values.
  division_by_zero,
  negative_exponent,
  endless_recursion,
  refused,  // By the environment, which knows why.
};

struct Fault {
  Error error = Error::none;
  std::uint32_t position = 0;
};

/// An expression, compiled for an accumulator machine. It must not be run while it is running.
/// As in bash, what precedes an error in the text is still carried out.
struct Program {
  /// Null unless all that it does is load one operand.
  const Instruction* lone_load() const {
    return code.size() == 2 && code[0].operation == Operation::load && error == Error::none
               ? code.data()
               : nullptr;
  }

  std::span<const Instruction> code = {};
  std::int64_t* stack = nullptr;
  std::string_view source = {};
  Error error = Error::none;
  /// The text has `name-` just before an argument, whose own minus sign would make that `name--`.
  bool minds_signs = false;
};

/// name[subscript]. Only the variable's kind tells whether the subscript is an index or a key.
struct Element {
  void* variable;
  std::string_view name;
  std::size_t first_argument;  // That of the first marker in the subscript.
  bool needs_expansion;        // The subscript has quotes or expansions.
  Program index;               // Its source is the subscript.
};

/// Turns a variable's name into whatever the environment of `evaluate` takes.
class Resolver {
 public:
  virtual void* resolve(std::string_view name) = 0;

 protected:
  ~Resolver() = default;
};

/// In an expression's text, stands for the next of the arguments given to `evaluate`.
constexpr char argument_marker = '\0';

/// What an expansion gave. Only in a subscript that is a key can a program use other than integers.
struct Argument {
  bool is_integer() const { return text == nullptr; }

  std::int64_t number;  // Or the size of the text.
  const char* text;
};

enum class Grammar : std::uint8_t { posix, extended };

constexpr int deepest_nesting = 2500;
constexpr int deepest_subscripts = 100;

/// `text` must outlive the program.
Program compile(std::string_view text, Grammar grammar, Arena& arena, Resolver& resolver);

}  // namespace spry::arith
