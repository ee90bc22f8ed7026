#pragma once

#include <cstdint>
#include <string_view>

#include "base/function_ref.hpp"
#include "shell/arith/program.hpp"
#include "shell/expand/expander.hpp"

namespace spry::expand {

/// An expression's text, with a marker for each expansion in it.
struct CompiledArithmetic {
  arith::Program program;
  std::size_t argument_count = 0;
  const state::Value* lone_value = nullptr;  // Where the whole expression is name or $name.
  std::optional<std::int64_t> constant;      // Where it is one number.
};

/// Has no effect. False unless the expression has been evaluated before, and is one number or one
/// variable that holds one.
inline bool peek(const Expander& expander, const syntax::Expression& expression,
                 std::int64_t& result) {
  const CompiledArithmetic* compiled = expression.program;
  if (compiled == nullptr || !expander.takes_shortcuts()) return false;
  if (compiled->lone_value != nullptr) return compiled->lone_value->integer(result);
  result = compiled->constant.value_or(0);
  return compiled->constant.has_value();
}

// These give false after a report, which begins with `command` if there is one: "((" or "let".
// Expander::failure or Expander::failure_of_command then says how to go on.

/// Expands the word as the inside of $(( )), and evaluates it. It is compiled only once.
bool evaluate(Expander& expander, const syntax::Expression& expression, std::int64_t& result,
              std::string_view command = {});

/// The same for `set -x`: `show` is given the text, once that has been expanded.
bool evaluate_and_show(Expander& expander, const syntax::Expression& expression,
                       std::int64_t& result, std::string_view command,
                       FunctionRef<void(std::string_view)> show);

/// Evaluates text that has been expanded already.
bool evaluate(Expander& expander, std::string_view expression, std::int64_t& result,
              std::string_view command = {});

}  // namespace spry::expand
