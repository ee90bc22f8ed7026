#include "shell/syntax/renumbering.hpp"

namespace spry::syntax {
namespace {

/// Any that lie deeper keep their lines, so that a deep nest is not walked again at every level.
constexpr int deepest = 8;

void renumber_words(const Simple& command, int depth);

void renumber(const Node* node, std::uint32_t line, int depth) {
  if (node == nullptr) return;
  if (node->kind == NodeKind::simple) {
    const_cast<Node*>(node)->line = line;
    if (depth < deepest) renumber_words(node->as<Simple>(), depth + 1);
  } else if (node->kind == NodeKind::pipeline && node->braces == 0) {
    for (const Node* stage : node->as<Pipeline>().stages) renumber(stage, line, depth);
  } else if (node->kind == NodeKind::and_or && node->braces == 0) {
    for (const AndOr::Link& link : node->as<AndOr>().links) renumber(link.command, line, depth);
  }
}

void renumber_words(const Simple& command, int depth) {
  const auto visit = [&](const Word& word) {
    for (const Part& part : word.parts()) {
      if (part.kind == PartKind::substitution) renumber(part.body, command.line, depth);
    }
  };
  for (const Assignment& assignment : command.assignments) visit(assignment.value);
  for (const Word& word : command.words) visit(word);
}

}  // namespace

void give_line_to_substitutions(const Simple& command) { renumber_words(command, 0); }

}  // namespace spry::syntax
