#include "shell/exec/test_shortcuts.hpp"

#include "shell/builtins/test_reader.hpp"

namespace spry::exec {

using builtins::Comparison;

/// -z and -n are comparisons of text that have no right side.
struct TestForm {
  Comparison comparison = builtins::no_comparison;
  const syntax::Word* left = nullptr;
  const syntax::Word* right = nullptr;
  bool right_is_constant = false;
  std::int64_t constant = 0;
};

namespace {

std::string_view constant_text(const syntax::Word& word) {
  return expand::Expander::shape_of(word) == expand::Shape::constant ? word.first->text() : "";
}

TestForm form_of(const syntax::Simple& node) {
  if (!node.assignments.empty() || node.redirections != nullptr) return {};
  std::span<const syntax::Word> operands = node.words.subspan(1);
  if (constant_text(node.words[0]) == "[") {
    if (operands.empty() || constant_text(operands.back()) != "]") return {};
    operands = operands.first(operands.size() - 1);
  }
  if (operands.size() == 2 && operands[1].count == 1) {
    const std::string_view name = constant_text(operands[0]);
    if (name == "-z") return {Comparison::matches, &operands[1]};
    if (name == "-n") return {Comparison::differs, &operands[1]};
  }
  if (operands.size() != 3 || operands[0].count != 1 || operands[2].count != 1) return {};
  TestForm form{builtins::binary_operator(constant_text(operands[1])), operands.data(),
                &operands[2]};
  if (form.comparison > Comparison::differs && form.comparison < Comparison::equal) return {};
  form.right_is_constant = parse_canonical(constant_text(operands[2]), form.constant);
  return form;
}

}  // namespace

bool prepare_test(const syntax::Simple& node, Arena& arena) {
  const TestForm form = form_of(node);
  if (form.comparison == builtins::no_comparison) return false;
  node.test = arena.make<TestForm>(form);
  return true;
}

bool try_test(const syntax::Simple& node, expand::Expander& expander, int& status) {
  const TestForm& form = *node.test;
  bool holds = false;
  if (form.comparison >= Comparison::equal) {
    std::int64_t left = 0;
    std::int64_t right = form.constant;
    if (!expander.peek_integer_field(*form.left, left)) return false;
    if (!form.right_is_constant && !expander.peek_integer_field(*form.right, right)) return false;
    holds = builtins::compare_integers(left, form.comparison, right);
  } else {
    std::string_view left;
    std::string_view right;
    if (!expander.peek_field(*form.left, left)) return false;
    if (form.right != nullptr && !expander.peek_field(*form.right, right)) return false;
    holds = same_text(left, right) == (form.comparison == Comparison::matches);
  }
  status = holds ? 0 : 1;
  return true;
}

}  // namespace spry::exec
