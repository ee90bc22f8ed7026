// Arithmetic expansion. POSIX describes it as expanding the text and then parsing that. While
// every parameter in the text is a plain integer, one compiled program gives the same result.

#include "shell/expand/arithmetic.hpp"

#include "base/utf8.hpp"
#include "shell/arith/evaluate.hpp"
#include "shell/expand/expander.hpp"

namespace spry::expand {

using syntax::Modifier;
using syntax::Parameter;
using syntax::Part;
using syntax::PartKind;

namespace {

constexpr std::size_t most_arguments = 16;

bool can_be_argument(const Part& part) {
  return part.kind == PartKind::parameter &&
         (part.modifier == Modifier::none || part.modifier == Modifier::length);
}

}  // namespace

struct Expander::CompiledArithmetic {
  arith::Program program{.error = ""};
  std::size_t argument_count = 0;
};

class Expander::ArithmeticEnvironment {
 public:
  explicit ArithmeticEnvironment(Expander& expander) : expander_(expander) {}

  bool load(void* slot, std::int64_t& result) {
    const auto& variable = *static_cast<state::Variable*>(slot);
    return variable.value().integer(result) || load_text(variable, result);
  }

  bool store(void* slot, std::int64_t value) {
    return expander_.assign(*static_cast<state::Variable*>(slot), value);
  }

 private:
  // The text is read as a number and never as an expression, so data cannot run as code.
  [[gnu::noinline]] bool load_text(const state::Variable& variable, std::int64_t& result) {
    const state::Value* value = expander_.state_.variables.value_of(variable);
    result = 0;
    if (value == nullptr) return expander_.allow_unset(variable.name);
    return arith::parse_value(value->text(), result) ||
           expander_.fail(
               {"arithmetic expression: ", variable.name, ": Illegal number: ", value->text()});
  }

  Expander& expander_;
};

const Expander::CompiledArithmetic& Expander::compile_arithmetic(const syntax::Word& expression) {
  auto* compiled = unit->arena.make<CompiledArithmetic>();
  expression.compiled = compiled;
  Builder source(Builder::Goal::text, space_, state_, arena_);
  for (const Part& part : expression.parts()) {
    if (part.kind == PartKind::literal) {
      source.add(part.text(), Origin::literal);
    } else if (can_be_argument(part) && compiled->argument_count++ < most_arguments) {
      source.add({&arith::argument_marker, 1}, Origin::literal);
    } else {
      return *compiled;
    }
  }
  compiled->program = arith::compile(source.result(), unit->arena, *this);
  return *compiled;
}

bool Expander::peek_integer(const Part& part, std::int64_t& result) {
  if (!can_be_argument(part) || part.parameter == Parameter::at ||
      part.parameter == Parameter::star)
    return false;
  if (part.modifier == Modifier::none) {
    switch (part.parameter) {
      case Parameter::named: return variable(part).value().integer(result);
      case Parameter::count: result = std::ssize(state_.parameters.items()); return true;
      case Parameter::status: result = state_.status; return true;
      default: break;
    }
  }
  const ArenaScope temporaries(arena_);
  const Text value = parameter_value(part);
  if (!value) return false;
  if (part.modifier == Modifier::none) return parse_canonical(*value, result);
  const bool utf8 = state_.variables.is_utf8();
  result = static_cast<std::int64_t>(utf8 ? utf8::count_characters(*value) : value->size());
  return true;
}

bool Expander::fail_arithmetic(const syntax::Word& expression, std::string_view why) {
  std::string source;
  for (const Part& part : expression.parts()) {
    std::int64_t number = 0;
    source += peek_integer(part, number) ? Decimal(number).view() : part.text();
  }
  return fail({"arithmetic expression: ", why, ": \"", source, "\""});
}

bool Expander::arithmetic_from_text(const syntax::Word& expression, std::int64_t& result) {
  std::string_view source;
  if (!join(expression.parts(), source)) return false;
  const arith::Program program = arith::compile(source, arena_, *this);
  const char* error = program.error;
  if (error == nullptr) {
    ArithmeticEnvironment environment(*this);
    const arith::Outcome outcome = arith::evaluate(program, nullptr, environment, result);
    if (outcome != arith::Outcome::division_by_zero) return outcome == arith::Outcome::success;
    error = "division by zero";
  }
  return fail({"arithmetic expression: ", error, ": \"", source, "\""});
}

bool Expander::arithmetic(const Part& part, std::int64_t& result) {
  const syntax::Word& expression = *part.operand;
  const auto& compiled = expression.compiled != nullptr
                             ? *static_cast<const CompiledArithmetic*>(expression.compiled)
                             : compile_arithmetic(expression);
  if (compiled.program.error != nullptr) return arithmetic_from_text(expression, result);
  std::int64_t arguments[most_arguments];
  const Part* next = expression.first;
  for (std::size_t i = 0; i < compiled.argument_count; ++i) {
    while (next->kind == PartKind::literal) ++next;
    if (!peek_integer(*next++, arguments[i])) return arithmetic_from_text(expression, result);
  }
  ArithmeticEnvironment environment(*this);
  const arith::Outcome outcome = arith::evaluate(compiled.program, arguments, environment, result);
  if (outcome == arith::Outcome::division_by_zero)
    return fail_arithmetic(expression, "division by zero");
  return outcome == arith::Outcome::success;
}

bool evaluate(Expander& expander, const syntax::Word& expression, std::int64_t& result,
              std::string_view) {
  Part part;
  part.operand = &expression;
  return expander.arithmetic(part, result);
}

bool evaluate(Expander& expander, std::string_view, std::int64_t&, std::string_view) {
  return expander.fail({"not there yet"});
}

}  // namespace spry::expand
