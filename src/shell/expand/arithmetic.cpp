// POSIX describes arithmetic as expanding the text and then parsing that. While every expansion in
// the text gives a plain integer, one compiled program gives the same result.

#include "shell/expand/arithmetic.hpp"

#include <algorithm>

#include "base/stack_guard.hpp"
#include "shell/arith/messages.hpp"
#include "shell/expand/calculator.hpp"
#include "shell/expand/parameters.hpp"

namespace spry::expand {
namespace {

/// Quoted text is one too where the brackets are not quoted, as in [[ -v a['$'] ]].
bool is_argument(const syntax::Part& part, const CompiledArithmetic& compiled) {
  return !is_literal(part) || (part.quoted && compiled.keeps_quoted_text_apart);
}

bool has_bare_bracket(const syntax::Part& part) {
  return is_literal(part) && !part.quoted && part.text().find('[') != std::string_view::npos;
}

/// What the instruction's operand is the value of, if it is name or $name.
const state::Value* operand_value(Expander& expander, const syntax::Expression& expression,
                                  const arith::Instruction& instruction) {
  if (instruction.operand == arith::Operand::variable)
    return &static_cast<state::Variable*>(instruction.variable)->value();
  if (instruction.operand != arith::Operand::argument) return nullptr;
  std::int64_t position = instruction.value;
  for (const syntax::Part& part : expression.parts()) {
    if (is_argument(part, *expression.program) && position-- == 0 &&
        is_plain(part, syntax::Parameter::named))
      return &expander.variable(part).value();
  }
  return nullptr;
}

void find_form(Expander& expander, const syntax::Expression& expression,
               CompiledArithmetic& compiled) {
  using arith::Operation;
  using Form = CompiledArithmetic::Form;
  const std::span<const arith::Instruction> code = compiled.program.code;
  if (compiled.program.error != arith::Error::none || code.size() > 3 ||
      code[0].operation != Operation::load) {
    return;
  }
  if (code.size() == 2 && code[0].operand == arith::Operand::constant) {
    compiled.form = Form::constant;
    compiled.constant = code[0].value;
  }
  compiled.left = operand_value(expander, expression, code[0]);
  if (compiled.left == nullptr) return;
  const arith::Instruction& second = code[1];
  if (second.operand != arith::Operand::constant) {
    compiled.right = operand_value(expander, expression, second);
    if (second.operation == Operation::less && compiled.right != nullptr)
      compiled.form = Form::less;
  } else if (second.operation == Operation::less) {
    compiled.form = Form::less_than_constant;
    compiled.constant = second.value;
  } else if (second.operation == Operation::add || second.operation == Operation::finish) {
    compiled.form = Form::sum;
    compiled.constant = second.value;
  } else if (second.operation == Operation::subtract && second.value >= 0) {
    compiled.form = Form::sum;
    compiled.constant = -second.value;
  }
}

[[gnu::noinline]] const CompiledArithmetic& compile_expression(
    Expander& expander, const syntax::Expression& expression) {
  Arena& arena = expander.unit->arena;
  auto* compiled = arena.make<CompiledArithmetic>();
  compiled->keeps_quoted_text_apart = std::ranges::any_of(expression.parts(), has_bare_bracket);
  Builder source = expander.builder(Builder::Goal::text);
  for (const syntax::Part& part : expression.parts()) {
    const bool is_marker = is_argument(part, *compiled);
    if (is_marker) ++compiled->argument_count;
    source.add(is_marker ? std::string_view(&arith::argument_marker, 1) : part.text(),
               Origin::literal);
  }
  PinningResolver resolver(expander.state().variables, *expander.unit);
  compiled->program =
      arith::compile(arena.copy(source.result()), Calculator::grammar(expander), arena, resolver);
  compiled->is_closed =
      compiled->program.error == arith::Error::none && compiled->argument_count == 0;
  compiled->uses_arguments = std::ranges::any_of(
      compiled->program.code,
      [](const arith::Instruction& each) { return each.operand == arith::Operand::argument; });
  expression.program = compiled;
  find_form(expander, expression, *compiled);
  return *compiled;
}

const CompiledArithmetic& compiled_form(Expander& expander, const syntax::Expression& expression) {
  return expression.program != nullptr ? *expression.program
                                       : compile_expression(expander, expression);
}

arith::Argument text_argument(Expander& expander, std::string_view text) {
  return {std::ssize(text), expander.arena().copy(text).data()};
}

[[gnu::noinline]] bool expand_argument(Expander& expander, const syntax::Part& part,
                                       arith::Argument& argument) {
  if (stack_is_low())
    return on_fresh_stack([&] { return expand_argument(expander, part, argument); });
  if (part.kind == syntax::PartKind::arithmetic)
    return evaluate(expander, *part.expression, argument.number);
  std::string_view text;
  if (!expander.part_text(part, text)) return false;
  if (!parse_canonical(text, argument.number)) argument = text_argument(expander, text);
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
    if (!is_argument(part, *expression.program)) continue;
    next->text = nullptr;
    if (is_plain(part, syntax::Parameter::named) && expander.variable(part).value().is_set()) {
      const state::Value& value = part.variable->value();
      if (!value.integer(next->number)) *next = text_argument(expander, value.text());
    } else if (!peek_integer(expander, part, next->number) &&
               !expand_argument(expander, part, *next)) {
      return nullptr;
    }
    are_integers &= next->is_integer();
    ++next;
  }
  return arguments;
}

[[gnu::noinline]] bool expand_and_run(Expander& expander, const syntax::Expression& expression,
                                      std::int64_t& result, std::string_view command) {
  const arith::Program& program = compiled_form(expander, expression).program;
  Calculator calculator(expander, command);
  const bool is_usable = program.error == arith::Error::none && expander.takes_shortcuts();

  const ArenaScope temporaries(expander.arena());
  bool is_sure = !program.minds_signs;
  const arith::Argument* arguments = expand_arguments(expander, expression, is_sure);
  if (arguments == nullptr) return expander.fail_line();
  if (!is_usable) return calculator.run_template(program.source, arguments, result);
  return is_sure || !expression.program->uses_arguments
             ? calculator.run(program, arguments, result)
             : calculator.run_with_any(program, arguments, result);
}

}  // namespace

bool evaluate_in_full(Expander& expander, const syntax::Expression& expression,
                      std::int64_t& result, std::string_view command) {
  const CompiledArithmetic* compiled = expression.program;
  if (compiled == nullptr || !compiled->is_closed || !expander.takes_shortcuts())
    return expand_and_run(expander, expression, result, command);
  return Calculator(expander, command).run(compiled->program, nullptr, result);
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

bool test_is_set(Expander& expander, const syntax::Expression& word, bool& is_set) {
  const ArenaScope temporaries(expander.arena());
  const bool may_be_element =
      word.program != nullptr || (word.count > 0 && has_bare_bracket(*word.first));
  const arith::Instruction* only =
      may_be_element ? compiled_form(expander, word).program.lone_load() : nullptr;
  if (only == nullptr || only->operand != arith::Operand::element) {
    std::string_view text;
    return expander.text(word, text) && test_is_set(expander, expander.arena().copy(text), is_set);
  }
  bool are_integers = true;
  const arith::Argument* arguments = expand_arguments(expander, word, are_integers);
  return arguments != nullptr
             ? Calculator(expander, {}).test_is_set(*only->element, arguments, is_set)
             : expander.fail_line();
}

bool evaluate(Expander& expander, std::string_view expression, std::int64_t& result,
              std::string_view command) {
  return Calculator(expander, command).run_text(expression, nullptr, result);
}

}  // namespace spry::expand
