// The part of Grammar that reads `[[ ]]`.

#include "shell/syntax/grammar.hpp"
#include "shell/syntax/list_marks.hpp"

namespace spry::syntax {
namespace {

struct BinarySign {
  char text[4];
  Test::Kind kind;
};

constexpr BinarySign binary_signs[] = {
    {"==", Test::Kind::matches},   {"=", Test::Kind::matches},
    {"!=", Test::Kind::differs},   {"=~", Test::Kind::matches_regex},
    {"-eq", Test::Kind::equal},    {"-ne", Test::Kind::not_equal},
    {"-lt", Test::Kind::less},     {"-le", Test::Kind::less_or_equal},
    {"-gt", Test::Kind::greater},  {"-ge", Test::Kind::greater_or_equal},
    {"-nt", Test::Kind::newer},    {"-ot", Test::Kind::older},
    {"-ef", Test::Kind::same_file}};

bool is_unary_sign(const Token& token) {
  constexpr std::string_view letters = "abcdefghknoprstuvwxzGLNORS";
  return token.is_plain && token.text.size() == 2 && token.text[0] == '-' &&
         letters.find(token.text[1]) != std::string_view::npos;
}

/// Sets the kind and the sign of `test`, if `text` is an operator.
bool set_binary_sign(Test& test, std::string_view text) {
  for (const BinarySign& sign : binary_signs) {
    if (text != sign.text) continue;
    test.kind = sign.kind;
    test.sign = sign.text;
    return true;
  }
  return false;
}

}  // namespace

const Node* Grammar::test_command() {
  const Opener opener{"[[", line()};
  lexer_.advance();
  const Test* test = test_chain(Test::Kind::any, opener);
  auto* node = make<TestCommand>(NodeKind::test,
                                 test->kind >= Test::Kind::all ? line() : lexer_.end_of_word());
  node->test = test;
  expect(Keyword::close_test, opener);
  return node;
}

/// Reads terms joined by `&&` for `all`, and such chains joined by `||` for `any`.
const Test* Grammar::test_chain(Test::Kind kind, Opener opener) {
  const bool is_any = kind == Test::Kind::any;
  const TokenKind joiner = is_any ? TokenKind::or_if : TokenKind::and_if;
  const std::size_t mark = work_.items.size();
  do {
    const Test* operand = is_any ? test_chain(Test::Kind::all, opener) : test_term(opener);
    if (work_.items.size() == mark && !at(joiner)) return operand;
    work_.items.push(operand);
  } while (accept(joiner));
  auto* chain = work_.arena.make<Test>();
  chain->kind = kind;
  chain->operands = work_.items.move_to<const Test*>(work_.arena, mark);
  return chain;
}

const Test* Grammar::test_term(Opener opener) {
  skip_newlines();
  const bool negates = accept(Keyword::bang);
  if (!negates && !accept(TokenKind::open_parenthesis)) return test_comparison(opener);
  const Test* inner = work_.nested(input_, [&] {
    if (work_.failed()) lexer_.stop();
    return negates ? test_term(opener) : test_chain(Test::Kind::any, opener);
  });
  if (negates && inner->kind == Test::Kind::negation) return inner->operands[0];
  if (!negates && !accept(TokenKind::close_parenthesis)) fail_expecting("\")\"", opener);
  if (!negates) skip_newlines();
  auto* test = work_.arena.make<Test>();
  test->kind = negates ? Test::Kind::negation : Test::Kind::group;
  test->operands = {work_.arena.make<const Test*>(inner), 1};
  return test;
}

const Test* Grammar::test_comparison(Opener opener) {
  auto* test = work_.arena.make<Test>();
  if (is_unary_sign(token())) {
    test->letter = token().text[1];
    test->sign = work_.copy(token().text);
    lexer_.advance();
    test->left = test_operand(opener);
    mark_as_tested(test->left);
    skip_newlines();
    return test;
  }
  test->left = test_operand(opener);
  mark_as_tested(test->left);
  if (at(Keyword::close_test) || at(TokenKind::and_if) || at(TokenKind::or_if) ||
      at(TokenKind::close_parenthesis)) {
    test->letter = 'n';
    test->sign = "-n";
    return test;
  }
  read_test_sign(*test, opener);
  if (test->kind == Test::Kind::matches_regex) {
    test->right = {lexer_.take_regex()};
    if (test->right.count == 0 || test->right.source() == "]]")
      fail_expecting("a regular expression", opener);
  } else {
    const bool is_pattern = test->kind == Test::Kind::matches || test->kind == Test::Kind::differs;
    const Restore extglob(work_.extglob, work_.extglob || is_pattern);
    lexer_.advance();
    test->right = test_operand(opener);
  }
  mark_as_tested(test->right);
  skip_newlines();
  return test;
}

/// Leaves the operator as the current token, since it decides how the next is read.
void Grammar::read_test_sign(Test& test, Opener opener) {
  const RedirectionKind kind = token().redirection;
  if (at(TokenKind::redirection) && !token().has_number && token().variable == nullptr &&
      (kind == RedirectionKind::read || kind == RedirectionKind::write)) {
    test.kind = kind == RedirectionKind::read ? Test::Kind::sorts_before : Test::Kind::sorts_after;
    test.sign = kind == RedirectionKind::read ? "<" : ">";
  } else if (!at(TokenKind::word) || !set_binary_sign(test, lexer_.take_sign())) {
    fail_expecting("an operator such as == or -eq", opener);
  }
}

Expression Grammar::test_operand(Opener opener) {
  if (at(TokenKind::word) && !at(Keyword::close_test))
    return {lexer_.take_bash_word(Role::operand)};
  fail_expecting("an operand", opener);
  return {};
}

}  // namespace spry::syntax
