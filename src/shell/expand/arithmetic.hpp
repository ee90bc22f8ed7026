#pragma once

#include <cstdint>
#include <string_view>

#include "base/function_ref.hpp"
#include "shell/arith/program.hpp"
#include "shell/expand/expander.hpp"

namespace spry::expand {

/// An expression's text, with a marker for each expansion in it.
struct CompiledArithmetic {
  /// The commonest expressions, which need no program while their variables hold integers.
  enum class Form : std::uint8_t {
    other,
    constant,
    sum,  // `left + constant`, or only `left`.
    less_than_constant,
    less,
  };

  Form form = Form::other;
  bool is_closed = false;       // It compiled, and has no expansions.
  bool uses_arguments = false;  // Outside subscripts.
  bool keeps_quoted_text_apart = false;
  const state::Value* left = nullptr;
  const state::Value* right = nullptr;
  std::int64_t constant = 0;
  arith::Program program;
  std::size_t argument_count = 0;
};

/// Has no effect. False unless the expression has been evaluated before, and has a common form.
[[gnu::always_inline]] inline bool peek(const Expander& expander,
                                        const syntax::Expression& expression,
                                        std::int64_t& result) {
  using Form = CompiledArithmetic::Form;
  const CompiledArithmetic* compiled = expression.program;
  if (compiled == nullptr || compiled->form == Form::other || !expander.takes_shortcuts())
    return false;
  std::int64_t right = compiled->constant;
  if (compiled->form == Form::constant) {
    result = right;
    return true;
  }
  std::int64_t left = 0;
  if (!compiled->left->holds_integer() || !compiled->left->integer(left)) return false;
  if (compiled->form == Form::sum) return !__builtin_add_overflow(left, right, &result);
  if (compiled->form == Form::less &&
      (!compiled->right->holds_integer() || !compiled->right->integer(right))) {
    return false;
  }
  result = left < right ? 1 : 0;
  return true;
}

// These give false after a report, which begins with `command` if there is one: "((" or "let".
// Expander::failure or Expander::failure_of_command then says how to go on.

bool evaluate_in_full(Expander& expander, const syntax::Expression& expression,
                      std::int64_t& result, std::string_view command);

/// Expands the word as the inside of $(( )), and evaluates it. It is compiled only once.
[[gnu::always_inline]] inline bool evaluate(Expander& expander,
                                            const syntax::Expression& expression,
                                            std::int64_t& result, std::string_view command = {}) {
  return peek(expander, expression, result) ||
         evaluate_in_full(expander, expression, result, command);
}

/// The same for `set -x`: `show` is given the text, once that has been expanded.
bool evaluate_and_show(Expander& expander, const syntax::Expression& expression,
                       std::int64_t& result, std::string_view command,
                       FunctionRef<void(std::string_view)> show);

/// [[ -v word ]]. As in arithmetic, what is expanded inside a subscript is not read again.
bool test_is_set(Expander& expander, const syntax::Expression& word, bool& is_set);

/// Evaluates text that has been expanded already.
bool evaluate(Expander& expander, std::string_view expression, std::int64_t& result,
              std::string_view command = {});

}  // namespace spry::expand
