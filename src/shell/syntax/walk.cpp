#include "shell/syntax/walk.hpp"

namespace spry::syntax {
namespace {

void push_children(const Node& node, std::vector<const Node*>& stack) {
  const auto push = [&](std::initializer_list<const Node*> nodes) {
    for (const Node* each : nodes) {
      if (each != nullptr) stack.push_back(each);
    }
  };
  switch (node.kind) {
    case NodeKind::sequence:
      for (const Node* each : node.as<Sequence>().commands) push({each});
      break;
    case NodeKind::pipeline:
      for (const Node* each : node.as<Pipeline>().stages) push({each});
      break;
    case NodeKind::and_or:
      for (const AndOr::Link& link : node.as<AndOr>().links) push({link.command});
      break;
    case NodeKind::case_clause:
      for (const CaseClause::Item& item : node.as<CaseClause>().items) push({item.body});
      break;
    case NodeKind::conditional: {
      const auto& clause = node.as<Conditional>();
      return push({clause.condition, clause.consequent, clause.otherwise});
    }
    case NodeKind::negation:
    case NodeKind::substituting:
    case NodeKind::background:
    case NodeKind::subshell: return push({node.as<Wrapper>().body});
    case NodeKind::redirected: return push({node.as<Redirected>().body});
    case NodeKind::loop: return push({node.as<Loop>().condition, node.as<Loop>().body});
    case NodeKind::select_loop:
    case NodeKind::for_loop: return push({node.as<ForLoop>().body});
    case NodeKind::arithmetic_loop: return push({node.as<ArithmeticLoop>().body});
    case NodeKind::timed: return push({node.as<Timed>().body});
    case NodeKind::coprocess: return push({node.as<Coprocess>().body});
    case NodeKind::test:
    case NodeKind::arithmetic:
    case NodeKind::simple:
    case NodeKind::function_definition: break;
  }
}

}  // namespace

[[gnu::cold]] std::vector<const Simple*> simple_commands_in(const Node& root) {
  std::vector<const Simple*> found;
  for (std::vector<const Node*> stack{&root}; !stack.empty();) {
    const Node& node = *stack.back();
    stack.pop_back();
    if (node.kind == NodeKind::simple) found.push_back(&node.as<Simple>());
    push_children(node, stack);
  }
  return found;
}

}  // namespace spry::syntax
