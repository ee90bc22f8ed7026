#include "shell/syntax/renumbering.hpp"

#include <algorithm>

#include "base/stack_guard.hpp"

namespace spry::syntax {
namespace {

/// Any that lie deeper keep their lines, so that a deep nest is not walked again at every level.
constexpr int deepest = 8;

std::uint32_t breaks_in(std::string_view text) {
  return static_cast<std::uint32_t>(std::ranges::count(text, '\n'));
}

/// Follows the line breaks of Layout, without making the text.
class Numberer {
 public:
  Numberer(std::uint32_t first_line, int depth) : line_(first_line), depth_(depth) {}

  /// Gives how many line breaks the word has.
  std::uint32_t word(const Word& word, std::uint32_t line) const {
    std::uint32_t breaks = 0;
    for (const Part& part : word.parts()) {
      if (part.kind == PartKind::literal) breaks += breaks_in(part.text());
      if (part.kind != PartKind::substitution || part.body == nullptr || depth_ == deepest)
        continue;
      Numberer inner(line, depth_ + 1);
      inner.command(*part.body);
      breaks += inner.line_ - line;
    }
    return breaks;
  }

  void words(const Simple& node, std::uint32_t line) {
    for (const Assignment& assignment : node.assignments) line_ += word(assignment.value, line);
    for (const Word& each : node.words) line_ += word(each, line);
  }

 private:
  void give_line(const Node& node) const { const_cast<Node&>(node).line = line_; }

  void command(const Node& node) {
    if (stack_is_low()) return on_fresh_stack([&] { command(node); });
    give_line(node);
    switch (node.kind) {
      case NodeKind::simple: return simple(node.as<Simple>());
      case NodeKind::sequence: return sequence(node.as<Sequence>().commands);
      case NodeKind::and_or:
        for (const AndOr::Link& link : node.as<AndOr>().links) command(*link.command);
        return;
      case NodeKind::pipeline:
        for (const Node* stage : node.as<Pipeline>().stages) command(*stage);
        return;
      case NodeKind::negation:
      case NodeKind::substituting:
      case NodeKind::background:
      case NodeKind::subshell: command(*node.as<Wrapper>().body); return give_line(node);
      case NodeKind::redirected:
        command(*node.as<Redirected>().body);
        give_line(node);
        return documents(node.as<Redirected>().redirections);
      case NodeKind::conditional: return conditional(node.as<Conditional>());
      case NodeKind::loop: command(*node.as<Loop>().condition); return block(*node.as<Loop>().body);
      case NodeKind::for_loop:
      case NodeKind::select_loop: ++line_; return block(*node.as<ForLoop>().body);
      case NodeKind::arithmetic_loop: ++line_; return block(*node.as<ArithmeticLoop>().body);
      case NodeKind::case_clause: return case_clause(node.as<CaseClause>());
      case NodeKind::timed: return command(*node.as<Timed>().body);
      default: return;
    }
  }

  /// Its line is that on which its first assignment ends, or else its second word.
  void simple(const Simple& node) {
    std::uint32_t line = line_;
    if (!node.assignments.empty()) {
      line += word(node.assignments[0].value, line);
    } else {
      for (const Word& each : node.words.first(std::min<std::size_t>(node.words.size(), 2)))
        line += word(each, line);
    }
    const_cast<Simple&>(node).line = line;
    words(node, line);
    documents(node.redirections);
  }

  void documents(const Redirection* each) {
    for (; each != nullptr; each = each->next) {
      if (each->document != nullptr) line_ += breaks_in(each->document->body) + 2;
    }
  }

  void sequence(Nodes items) {
    for (const Node* item : items) {
      command(*item);
      const bool is_job = item->kind == NodeKind::background && item->braces == 0;
      if (item != items.back() && item->ends_line && !is_job) ++line_;
    }
  }

  /// Its commands start a line, and so does the keyword after them.
  void block(const Node& body) {
    ++line_;
    command(body);
    ++line_;
  }

  void conditional(const Conditional& node) {
    command(*node.condition);
    block(*node.consequent);
    if (node.otherwise != nullptr) block(*node.otherwise);
  }

  void case_clause(const CaseClause& node) {
    for (const CaseClause::Item& item : node.items) {
      line_ += item.body != nullptr ? 1 : 3;
      if (item.body != nullptr) block(*item.body);
    }
    ++line_;
  }

  std::uint32_t line_;
  int depth_;
};

}  // namespace

void give_line_to_substitutions(const Simple& command) {
  Numberer(command.line, 0).words(command, command.line);
}

}  // namespace spry::syntax
