#include "shell/arith/messages.hpp"

#include "base/text.hpp"
#include "shell/arith/tokens.hpp"

namespace spry::arith {
namespace {

/// Why text that did not compile might be right in another shell.
const char* bash_feature_in(std::string_view text) {
  const auto has = [&](std::string_view piece) {
    return text.find(piece) != std::string_view::npos;
  };
  if (has("++") || has("--")) return "++ and -- are a bash feature";
  if (has("**")) return "** is a bash feature";
  if (has("#")) return "base#number is a bash feature";
  if (has("[")) return "arrays are a bash feature";
  return has(",") ? "the comma operator is a bash feature" : nullptr;
}

const char* posix_reason(Error error) {
  switch (error) {
    case Error::missing_operand: return "expected an operand";
    case Error::missing_parenthesis: return "expected ')'";
    case Error::missing_colon: return "expected ':'";
    case Error::invalid_number: return "invalid number";
    case Error::too_deep: return "nested more than 2500 deep";
    case Error::division_by_zero: return "division by zero";
    default: return "expected an operator";
  }
}

/// Scripts and test suites look for these words.
const char* extended_reason(Error error) {
  switch (error) {
    case Error::missing_operand: return "syntax error: operand expected";
    case Error::missing_operator: return "syntax error in expression";
    case Error::missing_parenthesis: return "missing `)'";
    case Error::missing_colon: return "`:' expected for conditional expression";
    case Error::missing_branch: return "expression expected";
    case Error::missing_bracket: return "bad array subscript";
    case Error::unknown_operator: return "syntax error: invalid arithmetic operator";
    case Error::assigns_to_value: return "attempted assignment to non-variable";
    case Error::increments_value: return "++: assignment requires lvalue";
    case Error::decrements_value: return "--: assignment requires lvalue";
    case Error::invalid_base: return "invalid arithmetic base";
    case Error::missing_digits: return "invalid integer constant";
    case Error::digit_beyond_base: return "value too great for base";
    case Error::division_by_zero: return "division by 0";
    case Error::negative_exponent: return "exponent less than 0";
    case Error::subscripts_too_deep: return "subscripts nested more than 100 deep";
    case Error::endless_recursion: return "expression recursion level exceeded";
    default: return posix_reason(error);
  }
}

}  // namespace

std::string with_arguments(std::string_view source, const Argument*& arguments) {
  std::string text;
  for (const char c : source) {
    if (c != argument_marker) {
      text += c;
    } else if (const Argument& argument = *arguments++; argument.is_integer()) {
      text += Decimal(argument.number).view();
    } else {
      text.append(argument.text, static_cast<std::size_t>(argument.number));
    }
  }
  return text;
}

std::string describe(Fault fault, std::string_view source, const Argument* arguments,
                     Grammar grammar) {
  const std::string head = with_arguments(source.substr(0, fault.position), arguments);
  std::string tail = with_arguments(source.substr(fault.position), arguments);
  if (grammar == Grammar::posix) {
    const std::string text = head + tail;
    const char* feature = fault.error < Error::division_by_zero ? bash_feature_in(text) : nullptr;
    return concatenate(
        {"arithmetic expression: ", feature != nullptr ? feature : posix_reason(fault.error),
         ": \"", text, "\"", feature != nullptr ? " (start the shell with --bash)" : ""});
  }
  if (fault.error >= Error::invalid_number && fault.error <= Error::digit_beyond_base)
    tail.resize(extended_constant_length(tail));
  std::string_view start = head;
  skip_spaces(start);
  return concatenate(
      {start, tail, ": ", extended_reason(fault.error), " (error token is \"", tail, "\")"});
}

}  // namespace spry::arith
