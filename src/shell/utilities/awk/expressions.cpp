// Evaluating expressions. Each operator is written once, in the function for its type of result.

#include <cmath>
#include <memory>

#include "base/restore.hpp"
#include "base/stack_guard.hpp"
#include "shell/utilities/awk/machine.hpp"

namespace spry::utilities::awk {
namespace {

constexpr bool is_arithmetic(Op op) { return op >= Op::update && op <= Op::to_number; }
constexpr bool is_test(Op op) {
  return (op >= Op::less && op <= Op::logical_or) || op == Op::regex || op == Op::has_element;
}

/// Whether it is a variable that can be assigned to with no further effect.
[[gnu::always_inline]] inline bool is_plain_variable(const Node& node) {
  return node.op == Op::variable && (node.symbol->is_local || node.symbol->slot >= special::ors);
}

double remainder_of(double left, double right) {
  if (left > 0 && left <= largest_int && right >= 1 && right <= largest_int) {
    const auto dividend = static_cast<std::uint32_t>(left);
    const auto divisor = static_cast<std::uint32_t>(right);
    if (dividend == left && divisor == right) return dividend % divisor;
  }
  return std::fmod(left, right);
}

}  // namespace

std::string_view Machine::text(const Node& node) { return convert_.text(evaluate(node)); }

Value Machine::compute(const Node& node) {
  switch (node.op) {
    case Op::constant: return node.value;
    case Op::variable: return load(place(node));
    case Op::field: return field(node);
    case Op::element: return element(node);
    case Op::group: return evaluate(*node.first);
    case Op::assign: return assign(node);
    case Op::choose: return evaluate(test(*node.first) ? *node.second : *node.third);
    case Op::concatenate: return concatenation(node.first);
    case Op::call: return call(node);
    case Op::getline: return Value::of(getline(node));
    default: break;
  }
  if (is_arithmetic(node.op)) return Value::of(compute_number(node));
  return is_test(node.op) ? Value::of(test(node) ? 1 : 0) : builtin(node);
}

double Machine::compute_number(const Node& node) {
  switch (node.op) {
    case Op::update:
    case Op::post_update: return update(node);
    case Op::negate: return -number(*node.first);
    case Op::group:
    case Op::to_number: return number(*node.first);
    default: break;
  }
  if (!is_arithmetic(node.op)) return convert_.number(evaluate(node));
  const double left = number(*node.first);
  return arithmetic(node.op, left, number(*node.second));
}

[[gnu::always_inline]] inline double Machine::arithmetic(Op op, double left, double right) {
  const double result = op == Op::add        ? left + right
                        : op == Op::subtract ? left - right
                        : op == Op::multiply ? left * right
                                             : costly_arithmetic(op, left, right);
  if (!std::isfinite(result)) refuse("infinity or NaN");
  return result;
}

double Machine::costly_arithmetic(Op op, double left, double right) {
  constexpr std::size_t steps_to_raise = 30;
  if (op != Op::raise) return op == Op::divide ? left / right : remainder_of(left, right);
  context_.spend(steps_to_raise);
  return power(left, right, context_.dialect);
}

[[gnu::always_inline]] inline bool Machine::compare(const Node& node) {
  const Value left = evaluate(*node.first);
  const Value right = evaluate(*node.second);
  if (left.is_number() && right.is_number()) return satisfies(node.op, left.number, right.number);
  return convert_.compare(node.op, left, right);
}

bool Machine::test(const Node& node) {
  if (node.op >= Op::less && node.op <= Op::greater) return compare(node);
  switch (node.op) {
    case Op::group: return test(*node.first);
    case Op::regex:
    case Op::has_element:
    case Op::matches: return look_for(node);
    case Op::logical_not: return !test(*node.first);
    case Op::logical_and: return test(*node.first) && test(*node.second);
    case Op::logical_or: return test(*node.first) || test(*node.second);
    case Op::range: return is_in_range(node);
    default: break;
  }
  const Value value = evaluate(node);
  return value.is_number() ? value.number != 0 : convert_.truth(value);
}

bool Machine::look_for(const Node& node) {
  if (node.op == Op::regex) return context_.matches(*node.pattern, convert_.text(record_.whole()));
  if (node.op == Op::has_element) {
    Array& elements = array(*node.symbol);
    return elements.find(subscript(node.first, elements)) != nullptr;
  }
  const std::string_view subject = text(*node.first);
  return context_.matches(*pattern(*node.second), subject);
}

// mawk finds the target of an assignment first, and gawk finds it last.

Value Machine::assign(const Node& node) {
  if (is_plain_variable(*node.first)) {
    const Value value = evaluate(*node.second);
    return variable(*node.first->symbol).value = value;
  }
  Place target;
  if (!context_.is_gawk()) target = place(*node.first);
  const Value value = evaluate(*node.second);
  if (context_.is_gawk()) target = place(*node.first);
  store(target, value);
  return value;
}

double Machine::update(const Node& node) {
  if (!is_plain_variable(*node.first)) return update_place(node);
  const double amount = number(*node.second);
  Value& cell = variable(*node.first->symbol).value;
  if (!cell.is_number()) cell = Value::of(convert_.number(cell));
  const double old = std::exchange(cell.number, arithmetic(node.detail, cell.number, amount));
  return node.op == Op::post_update ? old : cell.number;
}

double Machine::update_place(const Node& node) {
  Place target;
  if (!context_.is_gawk()) target = place(*node.first);
  const bool holds_field = target.cell == nullptr && target.index != 0;
  const std::size_t fields_before = holds_field ? record_.count() : 0;
  const double amount = number(*node.second);
  // mawk would read what an earlier record left there.
  if (holds_field && record_.count() != fields_before) refuse(disputed);
  if (context_.is_gawk()) target = place(*node.first);
  const double old = convert_.number(load(target));
  const double result = arithmetic(node.detail, old, amount);
  store(target, Value::of(result));
  return node.op == Op::post_update ? old : result;
}

std::size_t Machine::push_values(const Node* list) {
  const std::size_t base = operands_.size();
  for (; list != nullptr; list = list->next) {
    const Value value = evaluate(*list);
    operands_.push_back(value);
  }
  return base;
}

Value Machine::concatenation(const Node* list, const Value* joint) {
  const std::size_t base = push_values(list);
  parts_.clear();
  for (const Value& part : std::span(operands_).subspan(base)) {
    if (joint != nullptr && !parts_.empty()) parts_.push_back(convert_.text(*joint));
    parts_.push_back(convert_.text(part));
  }
  drop_values(base);
  return Value::of(context_.join(parts_));
}

Ref<Pattern> Machine::pattern(const Node& node) {
  if (node.op == Op::regex) return Ref(node.pattern);
  if (may_be_regex(node)) refuse(disputed);
  return context_.pattern(text(node));
}

Value Machine::call(const Node& node) {
  constexpr std::size_t steps_to_call = 4;
  const Symbol& function = *node.symbol;
  const Restore deeper(depth_, depth_ + function.body->height + 1);
  if (depth_ > deepest_calls || stack_is_low()) refuse("deep nesting");
  context_.spend(steps_to_call + function.parameter_count);
  context_.tick();
  const ArenaScope scope(frames_);
  auto* const frame = frames_.allocate_array<Variable>(function.parameter_count);
  std::uninitialized_default_construct_n(frame, function.parameter_count);
  Variable* parameter = frame;
  for (const Node* argument = node.first; argument != nullptr;
       argument = argument->next, ++parameter) {
    if (argument->op == Op::variable && argument->symbol->type == Symbol::Type::array) {
      parameter->array = &array(*argument->symbol);
    } else {
      parameter->value = evaluate(*argument);
      // An element that was never set corrupts the memory of gawk 5.2.
      const bool may_be_new = argument->op != Op::variable && parameter->value.may_be_unset();
      if (may_be_new && context_.is_gawk()) refuse(disputed);
    }
  }
  const Restore called(locals_, frame);
  const Flow flow = execute(*function.body);
  if (flow == Flow::exit) throw Exit();
  return flow == Flow::returned ? returned_ : Value();
}

double Machine::getline(const Node& node) {
  Place target;
  const bool finds_target_first = !context_.is_gawk();
  if (node.first != nullptr && finds_target_first) target = place(*node.first);
  const std::string_view name = node.second == nullptr ? "" : text(*node.second);
  if (node.first != nullptr && !finds_target_first) target = place(*node.first);
  std::optional<std::string_view> record;
  double failure = 0;
  if (node.second == nullptr) {
    if (has_exited_) refuse(disputed);
    record = next_record();
  } else if (Source* source = streams_.source(name)) {
    record = source->reader.next(context_, terminator_);
    source->is_finished = !record;
  } else {
    failure = -1;
  }
  if (record) {
    store(target, Value::of_input(*record));
    return 1;
  }
  if (target.cell == nullptr && target.index != 0) refuse(disputed);
  return failure;
}

}  // namespace spry::utilities::awk
