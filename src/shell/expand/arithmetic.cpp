// POSIX describes arithmetic as expanding the text and then parsing that. While every expansion in
// the text gives a plain integer, one compiled program gives the same result.

#include "shell/expand/arithmetic.hpp"

#include "base/stack_guard.hpp"
#include "shell/arith/messages.hpp"
#include "shell/expand/calculator.hpp"
#include "shell/expand/parameters.hpp"

namespace spry::expand {
namespace {

void note_lone_operand(Expander& expander, const syntax::Expression& expression,
                       CompiledArithmetic& compiled) {
  if (compiled.program.code.size() != 1 || compiled.program.error != arith::Error::none) return;
  const arith::Instruction& only = compiled.program.code[0];
  if (only.operation != arith::Operation::load) return;
  if (only.operand == arith::Operand::constant) {
    compiled.constant = only.value;
  } else if (only.operand == arith::Operand::variable) {
    compiled.lone_value = &static_cast<state::Variable*>(only.variable)->value();
  } else if (expression.count == 1 && is_plain(*expression.first, syntax::Parameter::named)) {
    compiled.lone_value = &expander.variable(*expression.first).value();
  }
}

[[gnu::noinline]] const CompiledArithmetic& compile_expression(
    Expander& expander, const syntax::Expression& expression) {
  Arena& arena = expander.unit->arena;
  auto* compiled = arena.make<CompiledArithmetic>();
  Builder source = expander.builder(Builder::Goal::text);
  for (const syntax::Part& part : expression.parts()) {
    if (!is_literal(part)) ++compiled->argument_count;
    source.add(is_literal(part) ? part.text() : std::string_view(&arith::argument_marker, 1),
               Origin::literal);
  }
  PinningResolver resolver(expander.state().variables, *expander.unit);
  compiled->program =
      arith::compile(arena.copy(source.result()), Calculator::grammar(expander), arena, resolver);
  note_lone_operand(expander, expression, *compiled);
  return *(expression.program = compiled);
}

const CompiledArithmetic& compiled_form(Expander& expander, const syntax::Expression& expression) {
  return expression.program != nullptr ? *expression.program
                                       : compile_expression(expander, expression);
}

bool expand_argument(Expander& expander, const syntax::Part& part, arith::Argument& argument) {
  if (stack_is_low())
    return on_fresh_stack([&] { return expand_argument(expander, part, argument); });
  if (part.kind == syntax::PartKind::arithmetic)
    return evaluate(expander, *part.expression, argument.number);
  std::string_view text;
  if (!expander.part_text(part, text)) return false;
  if (!parse_canonical(text, argument.number))
    argument = {std::ssize(text), expander.arena().copy(text).data()};
  return true;
}

/// Null after an error. Clears `are_integers` unless they all are.
const arith::Argument* expand_arguments(Expander& expander, const syntax::Expression& expression,
                                        bool& are_integers) {
  // One more, so that the result is never null.
  auto* const arguments =
      expander.arena().allocate_array<arith::Argument>(expression.program->argument_count + 1);
  arith::Argument* next = arguments;
  for (const syntax::Part& part : expression.parts()) {
    if (is_literal(part)) continue;
    next->text = nullptr;
    if (!peek_integer(expander, part, next->number)) {
      if (!expand_argument(expander, part, *next)) return nullptr;
      are_integers &= next->is_integer();
    }
    ++next;
  }
  return arguments;
}

}  // namespace

bool evaluate(Expander& expander, const syntax::Expression& expression, std::int64_t& result,
              std::string_view command) {
  const CompiledArithmetic& compiled = compiled_form(expander, expression);
  const arith::Program& program = compiled.program;
  Calculator calculator(expander, command);
  const bool is_usable = program.error == arith::Error::none && expander.takes_shortcuts();
  if (is_usable && compiled.argument_count == 0) return calculator.run(program, nullptr, result);
  const ArenaScope temporaries(expander.arena());
  bool is_sure = !program.minds_signs;
  const arith::Argument* arguments = expand_arguments(expander, expression, is_sure);
  if (arguments == nullptr) return expander.fail_line();
  if (!is_usable) return calculator.run_template(program.source, arguments, result);
  return is_sure ? calculator.run(program, arguments, result)
                 : calculator.run_with_any(program, arguments, result);
}

bool evaluate_and_show(Expander& expander, const syntax::Expression& expression,
                       std::int64_t& result, std::string_view command,
                       FunctionRef<void(std::string_view)> show) {
  const std::string_view source = compiled_form(expander, expression).program.source;
  const ArenaScope temporaries(expander.arena());
  bool are_integers = true;
  const arith::Argument* arguments = expand_arguments(expander, expression, are_integers);
  if (arguments == nullptr) return expander.fail_line();
  const arith::Argument* shown = arguments;
  show(arith::with_arguments(source, shown));
  return Calculator(expander, command).run_template(source, arguments, result);
}

bool evaluate(Expander& expander, std::string_view expression, std::int64_t& result,
              std::string_view command) {
  return Calculator(expander, command).run_text(expression, nullptr, result);
}

}  // namespace spry::expand
