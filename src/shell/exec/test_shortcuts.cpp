#include "shell/exec/test_shortcuts.hpp"

namespace spry::exec {

enum class Comparison : std::uint8_t {
  none,
  empty,
  not_empty,
  same_text,
  other_text,
  equal,  // From here on they compare integers.
  not_equal,
  less,
  less_or_equal,
  greater,
  greater_or_equal,
};

struct TestForm {
  Comparison comparison = Comparison::none;
  const syntax::Word* left = nullptr;
  const syntax::Word* right = nullptr;
  bool right_is_constant = false;
  std::int64_t constant = 0;
};

namespace {

std::string_view constant_text(const syntax::Word& word) {
  return expand::Expander::shape_of(word) == expand::Shape::constant ? word.first->text() : "";
}

Comparison binary_comparison(std::string_view word) {
  constexpr std::string_view names[] = {"=", "!=", "-eq", "-ne", "-lt", "-le", "-gt", "-ge"};
  for (auto comparison = static_cast<int>(Comparison::same_text);
       const std::string_view name : names) {
    if (same_text(word, name)) return static_cast<Comparison>(comparison);
    ++comparison;
  }
  return Comparison::none;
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
    if (name == "-z") return {Comparison::empty, &operands[1]};
    if (name == "-n") return {Comparison::not_empty, &operands[1]};
  }
  if (operands.size() != 3 || operands[0].count != 1 || operands[2].count != 1) return {};
  TestForm form{binary_comparison(constant_text(operands[1])), operands.data(), &operands[2]};
  form.right_is_constant = parse_canonical(constant_text(operands[2]), form.constant);
  return form;
}

bool compare(Comparison comparison, std::int64_t left, std::int64_t right) {
  switch (comparison) {
    case Comparison::equal: return left == right;
    case Comparison::not_equal: return left != right;
    case Comparison::less: return left < right;
    case Comparison::less_or_equal: return left <= right;
    case Comparison::greater: return left > right;
    default: return left >= right;
  }
}

}  // namespace

bool prepare_test(const syntax::Simple& node, Arena& arena) {
  const TestForm form = form_of(node);
  if (form.comparison == Comparison::none) return false;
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
    holds = compare(form.comparison, left, right);
  } else {
    std::string_view left;
    std::string_view right;
    if (!expander.peek_field(*form.left, left)) return false;
    if (form.right != nullptr && !expander.peek_field(*form.right, right)) return false;
    const bool wants_same =
        form.comparison == Comparison::empty || form.comparison == Comparison::same_text;
    holds = same_text(left, right) == wants_same;
  }
  status = holds ? 0 : 1;
  return true;
}

}  // namespace spry::exec
