// Running statements.

#include "shell/utilities/awk/machine.hpp"

namespace spry::utilities::awk {
namespace {

bool is_same_variable(const Node* one, const Node* other) {
  return one != nullptr && one->op == Op::variable && other->op == Op::variable &&
         one->symbol == other->symbol;
}

/// Whether it is `for (key in array) delete array[key]`.
bool only_empties(const Node& loop) {
  const Node& body = *loop.second;
  return body.op == Op::remove && body.symbol == loop.symbol &&
         is_same_variable(body.first, loop.first) && body.first->next == nullptr;
}

}  // namespace

Machine::Flow Machine::run_list(const Node* statements) {
  for (; statements != nullptr; statements = statements->next) {
    if (const Flow flow = execute(*statements); flow != Flow::normal) return flow;
  }
  return Flow::normal;
}

[[gnu::always_inline]] inline bool Machine::holds(const Node& condition) {
  context_.spend(condition.weight);
  return test(condition);
}

Machine::Flow Machine::execute(const Node& node) {
  switch (node.op) {
    case Op::block: return run_list(node.first);
    case Op::if_else: {
      const Node* chosen = holds(*node.first) ? node.second : node.third;
      return chosen == nullptr ? Flow::normal : execute(*chosen);
    }
    case Op::loop:
    case Op::do_loop: return loop(node);
    case Op::for_in: return for_in(node);
    case Op::break_loop: return Flow::break_loop;
    case Op::continue_loop: return Flow::continue_loop;
    case Op::next: return Flow::next;
    case Op::next_file: return Flow::next_file;
    case Op::exit:
    case Op::return_value: return leave(node);
    case Op::update:
    case Op::post_update: update(node); break;
    case Op::assign: assign(node); break;
    case Op::print:
    case Op::printf: print(node); break;
    case Op::remove: remove(node); break;
    default: compute(node);
  }
  context_.spend(node.weight);
  return Flow::normal;
}

Machine::Flow Machine::leave(const Node& node) {
  context_.spend(node.weight);
  if (node.op == Op::return_value) {
    returned_ = node.first == nullptr ? Value() : evaluate(*node.first);
    return Flow::returned;
  }
  if (node.first != nullptr) status_ = to_int(number(*node.first)) & 0xFF;
  return Flow::exit;
}

void Machine::remove(const Node& node) {
  Array& elements = array(*node.symbol);
  if (node.first == nullptr) return elements.clear();
  elements.remove(subscript(node.first, elements));
}

bool Machine::is_in_range(const Node& node) {
  double& is_open = variable(*node.symbol).value.number;
  if (is_open == 0 && !test(*node.first)) return false;
  is_open = test(*node.second) ? 0 : 1;
  return true;
}

Machine::Flow Machine::loop(const Node& node) {
  constexpr std::size_t trial_turns = 32;
  const std::int64_t steps_before = context_.steps_left();
  for (std::size_t turns = 0;; ++turns) {
    const bool is_tested = node.first != nullptr && (turns > 0 || node.op == Op::loop);
    if (is_tested && !holds(*node.first)) return Flow::normal;
    context_.spend(1);
    context_.tick();
    if (turns == trial_turns) foresee_loop(node, steps_before, turns);
    const Flow flow = execute(*node.second);
    if (flow == Flow::break_loop) return Flow::normal;
    if (flow > Flow::continue_loop) return flow;
    if (node.third != nullptr) execute(*node.third);
  }
}

/// Declines early for a loop such as `for (...; i < n; i++)` that has far to go.
void Machine::foresee_loop(const Node& node, std::int64_t steps_before, std::size_t turns) {
  const Node* condition = node.first;
  const Node* step = node.third;
  if (condition == nullptr || step == nullptr || condition->op < Op::less ||
      condition->op > Op::greater)
    return;
  if (step->op != Op::update && step->op != Op::post_update) return;
  if (step->detail > Op::subtract || !is_same_variable(step->first, condition->first)) return;
  if (condition->second->op > Op::variable || step->second->op > Op::variable) return;
  const double stride = step->detail == Op::add ? number(*step->second) : -number(*step->second);
  if (stride == 0) return;
  const double distance = number(*condition->second) - number(*condition->first);
  context_.foresee(steps_before, distance / stride / static_cast<double>(turns));
}

Machine::Flow Machine::for_in(const Node& node) {
  Array& elements = array(*node.symbol);
  const std::vector<Value> keys = elements.keys();
  if (context_.is_gawk() && !keys.empty() && only_empties(node)) {
    store(place(*node.first), keys.front());
    elements.clear();
    return Flow::normal;
  }
  for (const Value& key : keys) {
    store(place(*node.first), key);
    const Flow flow = execute(*node.second);
    if (flow == Flow::break_loop) break;
    if (flow > Flow::continue_loop) return flow;
  }
  return Flow::normal;
}

[[gnu::always_inline]] inline void Machine::append_item(Buffer& to, const Value& value,
                                                        special::Slot ending) {
  const Value& separator = global(ending);
  if (separator.is_number() && !convert_.has_one_text(separator)) refuse(disputed);
  context_.spend_on_bytes(std::size_t{value.size} + separator.size + 1);
  convert_.append(to, value);
  if (separator.size == 1) return to.push_back(separator.data[0]);
  convert_.append(to, separator);
}

void Machine::print(const Node& node) {
  if (node.op == Op::print && node.second == nullptr && node.first->next == nullptr) {
    return append_item(streams_.standard_output(), evaluate(*node.first), special::ors);
  }
  const bool names_file_first = context_.is_gawk();
  std::string_view name;
  if (node.second != nullptr && names_file_first) name = text(*node.second);
  const std::size_t base = push_values(node.first);
  if (node.second != nullptr && !names_file_first) name = text(*node.second);
  Buffer& to = node.second == nullptr ? streams_.standard_output()
                                      : streams_.sink(name, node.detail == Op::add);
  const std::span<const Value> values = std::span(operands_).subspan(base);
  if (node.op == Op::printf) {
    convert_.append_formatted(to, values);
  } else {
    for (const Value& value : values) {
      append_item(to, value, &value == &values.back() ? special::ors : special::ofs);
    }
  }
  drop_values(base);
}

}  // namespace spry::utilities::awk
