#include "shell/utilities/awk/expression_parser.hpp"

#include "base/restore.hpp"
#include "base/stack_guard.hpp"

namespace spry::utilities::awk {
namespace {

constexpr std::size_t longest_list = 200;

bool is_target(const Node* node) {
  return node->op == Op::variable || node->op == Op::field || node->op == Op::element;
}

Node* as_target(Node* node) {
  if (!is_target(node)) refuse(unsupported_program);
  return node;
}

/// Whether some awk would apply the ++ of `$index++` to the index.
bool may_take_step(const Node& index) {
  if (index.op != Op::variable) return index.op != Op::group && index.op != Op::constant;
  return !index.symbol->is_local && index.symbol->slot < special::ors;
}

/// Whether gawk might work the value out while it parses.
bool is_foldable(const Node* node) {
  if (node == nullptr || node->op == Op::constant) return true;
  const bool is_operator = node->op == Op::group || node->op == Op::concatenate ||
                           (node->op >= Op::add && node->op <= Op::logical_not);
  return is_operator && is_foldable(node->first) && is_foldable(node->second);
}

bool is_surely_positive(const Node* node) {
  switch (node->op) {
    case Op::constant: return node->value.number > 0;
    case Op::group: return is_surely_positive(node->first);
    case Op::add:
    case Op::multiply:
    case Op::divide:
    case Op::raise: return is_surely_positive(node->first) && is_surely_positive(node->second);
    default: return false;
  }
}

/// gawk rejects a division by a constant zero, even one that never runs.
void check_divisor(Op op, const Node* divisor) {
  if (op != Op::divide && op != Op::modulo) return;
  if (divisor->op == Op::negate) divisor = divisor->first;
  if (is_foldable(divisor) && !is_surely_positive(divisor)) refuse(run_time_error);
}

}  // namespace

Nesting::Nesting(int& depth) : depth_(depth) {
  if (++depth_ > deepest_nesting || stack_is_low()) refuse("deep nesting");
}

Node* ExpressionParser::expression() {
  const Nesting nesting(depth_);
  Node* condition = logical(Token::logical_or);
  if (!lexer_.skip('?')) return condition;
  Node* chosen = expression();
  lexer_.expect(':');
  return build_.node(Op::choose, condition, chosen, expression());
}

Node* ExpressionParser::logical(Token joint) {
  const bool is_or = joint == Token::logical_or;
  Node* left = nullptr;
  do {
    if (left != nullptr) lexer_.skip_newlines();
    Node* right = is_or ? logical(Token::logical_and) : assignment();
    left = left == nullptr ? right
                           : build_.node(is_or ? Op::logical_or : Op::logical_and, left, right);
  } while (lexer_.skip(joint));
  return left;
}

Node* ExpressionParser::assignment() {
  Node* left = membership();
  if (lexer_.skip('=')) return build_.node(Op::assign, as_target(left), expression());
  if (!lexer_.at(Token::update)) return left;
  const Op detail = lexer_.take().op;
  return update(Op::update, detail, left, expression());
}

Node* ExpressionParser::update(Op op, Op detail, Node* target, Node* value) {
  check_divisor(detail, value);
  Node* made = build_.node(op, as_target(target), value);
  made->detail = detail;
  return made;
}

Node* ExpressionParser::membership() {
  Node* left = matching();
  if (!lexer_.skip(Token::in_word)) return left;
  if (left->op >= Op::less && left->op <= Op::matches) refuse(disputed);
  if (left->op == Op::logical_not && left->first->op == Op::matches) refuse(disputed);
  Symbol* array = build_.use(lexer_.expect(Token::name).text, Symbol::Type::array);
  return build_.node(Op::has_element, array, left->op == Op::group ? left->first : left);
}

Node* ExpressionParser::matching() {
  Node* left = comparison();
  if (!lexer_.at('~') && !lexer_.at(Token::no_match)) return left;
  const bool is_negated = lexer_.take().token == Token::no_match;
  Node* right = comparison();
  for (const Node* side : {left, right}) {
    if (side->op >= Op::less && side->op <= Op::greater) refuse(disputed);
  }
  if (left->op == Op::regex) refuse("awk would warn");
  Node* test = build_.node(Op::matches, left, right);
  return is_negated ? build_.node(Op::logical_not, test) : test;
}

Node* ExpressionParser::comparison() {
  Node* left = concatenation();
  Op op = lexer_.peek().op;
  if (lexer_.at('<')) {
    op = Op::less;
  } else if (lexer_.at('>') && !is_in_print_) {
    op = Op::greater;
  } else if (!lexer_.at(Token::comparison)) {
    return left;
  }
  lexer_.take();
  return build_.node(op, left, concatenation());
}

bool ExpressionParser::at_operand() const {
  const Token next = lexer_.peek().token;
  return (next >= Token::number && next <= Token::builtin) || lexer_.at('$') || lexer_.at('(');
}

Node* ExpressionParser::concatenation() {
  NodeList parts;
  do parts.add(sum());
  while (at_operand() || (parts.last->op == Op::constant && lexer_.at(Token::step)));
  if (parts.size == 1) return parts.first;
  if (parts.first->op == Op::getline) refuse(disputed);
  return build_.node(Op::concatenate, parts.first);
}

Node* ExpressionParser::arithmetic(Op op, Node* left, Node* right) {
  if (left->op == Op::getline) refuse(disputed);
  check_divisor(op, right);
  return build_.node(op, left, right);
}

Node* ExpressionParser::sum() {
  Node* left = product();
  while (lexer_.at('+') || lexer_.at('-')) {
    const Op op = lexer_.take().token == token('+') ? Op::add : Op::subtract;
    left = arithmetic(op, left, product());
  }
  return left;
}

Node* ExpressionParser::product() {
  Node* left = unary();
  while (lexer_.at('*') || lexer_.at('/') || lexer_.at('%')) {
    const char symbol = lexer_.take().text[0];
    const Op op = symbol == '*' ? Op::multiply : symbol == '/' ? Op::divide : Op::modulo;
    left = arithmetic(op, left, unary());
  }
  return left;
}

Node* ExpressionParser::unary() {
  if (lexer_.at('!') || lexer_.at('-') || lexer_.at('+')) {
    const Nesting nesting(depth_);
    const char symbol = lexer_.take().text[0];
    const Op op = symbol == '!' ? Op::logical_not : symbol == '-' ? Op::negate : Op::to_number;
    return build_.node(op, unary());
  }
  Node* base = postfix();
  if (!lexer_.skip('^')) return base;
  const Nesting nesting(depth_);
  return arithmetic(Op::raise, base, unary());
}

Node* ExpressionParser::postfix() {
  Node* operand = primary();
  if (!lexer_.at(Token::step) || operand->op == Op::constant) return operand;
  if (operand->op == Op::field && may_take_step(*operand->first)) refuse(disputed);
  return update(Op::post_update, lexer_.take().op, operand, build_.number(1));
}

Node* ExpressionParser::primary() {
  if (lexer_.at('$')) return field();
  if (lexer_.at('(')) return parenthesised();
  if (lexer_.peek().text.starts_with('/') && !lexer_.at(Token::string)) {
    return build_.regex(lexer_.take_regex());
  }
  switch (lexer_.peek().token) {
    case Token::number: return build_.number(lexer_.take().number);
    case Token::string: return build_.string(lexer_.take().text);
    case Token::name:
    case Token::called_name: return named();
    case Token::builtin: return builtin();
    case Token::getline_word: return getline();
    default: break;
  }
  const Nesting nesting(depth_);
  const Op detail = lexer_.expect(Token::step).op;
  return update(Op::update, detail, primary(), build_.number(1));
}

Node* ExpressionParser::field() {
  const Nesting nesting(depth_);
  lexer_.take();
  if (!at_operand() && !lexer_.at(Token::step)) refuse(unsupported_program);
  return build_.node(Op::field, primary());
}

Node* ExpressionParser::parenthesised() {
  const bool starts_print = lexer_.take().text.data() == print_start_;
  const NodeList items = list(')', false);
  const bool ends_print = lexer_.at(Token::end) || lexer_.at(Token::append) ||
                          lexer_.peek().text.find_first_of(";\n}>") == 0;
  const bool is_print_list =
      starts_print && ends_print && !at_operand() && !lexer_.at(Token::comparison);
  if (items.size == 0 || (items.size > 1 && !is_print_list && !lexer_.at(Token::in_word))) {
    refuse(unsupported_program);
  }
  return build_.node(Op::group, items.first);
}

Node* ExpressionParser::named() {
  const Lexeme name = lexer_.take();
  if (name.token == Token::called_name) {
    lexer_.take();
    return build_.call(name.text, list(')', true).first);
  }
  if (!lexer_.skip('['))
    return build_.node(Op::variable, build_.use(name.text, Symbol::Type::scalar));
  Symbol* array = build_.use(name.text, Symbol::Type::array);
  return build_.node(Op::element, array, subscripts());
}

Node* ExpressionParser::subscripts() {
  const NodeList items = list(']', false);
  if (items.size == 0) refuse(unsupported_program);
  return items.first;
}

/// A bare name may be an array's.
Node* ExpressionParser::argument() {
  Lexer ahead = lexer_;
  if (!ahead.skip(Token::name) || (!ahead.at(',') && !ahead.at(')'))) return expression();
  return build_.node(Op::variable, build_.use(lexer_.take().text, Symbol::Type::unknown));
}

NodeList ExpressionParser::list(char closer, bool takes_arrays) {
  const Restore enclosed(is_in_print_, false);
  NodeList items;
  while (!lexer_.skip(closer)) {
    if (items.size > 0) {
      lexer_.expect(',');
      lexer_.skip_newlines();
    }
    items.add(takes_arrays ? argument() : expression());
    if (items.size > longest_list) refuse(unsupported_program);
  }
  return items;
}

Node* ExpressionParser::print_list() {
  const Restore printing(is_in_print_, true);
  print_start_ = lexer_.peek().text.data();
  NodeList items;
  for (items.add(expression()); lexer_.skip(','); items.add(expression())) lexer_.skip_newlines();
  if (items.size > longest_list) refuse(unsupported_program);
  return items.size == 1 && items.first->op == Op::group ? items.first->first : items.first;
}

Node* ExpressionParser::builtin() {
  const Lexeme name = lexer_.take();
  const Op op = name.op;
  NodeList items;
  if (lexer_.skip('(')) {
    items = list(')', true);
  } else if (op != Op::length || lexer_.at('/') || at_operand()) {
    refuse(unsupported_program);
  }
  if (items.size < name.fewest_arguments || items.size > name.most_arguments) {
    refuse(unsupported_program);
  }
  for (const Node* item = items.first; item != nullptr; item = item->next) {
    const bool is_array = op == Op::split && item == items.first->next;
    if (item->op == Op::variable && op != Op::length) {
      Builder::require(item->symbol, is_array ? Symbol::Type::array : Symbol::Type::scalar);
    } else if (is_array || (item->op == Op::regex && (op == Op::index || op == Op::length))) {
      refuse(unsupported_program);
    }
  }
  if (op == Op::sprintf) return build_.node(op, items.first);
  if (op == Op::length && items.size == 0) items.add(build_.whole_record());
  if (op == Op::length && items.first->op == Op::variable) build_.measure(items.first->symbol);
  if (op == Op::sub || op == Op::gsub) {
    if (items.size == 2) items.add(build_.whole_record());
    as_target(items.last);
  }
  Node* operands[3] = {};
  for (std::size_t i = 0; i < items.size; ++i) {
    operands[i] = items.first;
    items.first = std::exchange(operands[i]->next, nullptr);
  }
  return build_.node(op, operands[0], operands[1], operands[2]);
}

Node* ExpressionParser::getline() {
  const Nesting nesting(depth_);
  lexer_.take();
  Node* target = lexer_.at(Token::name) || lexer_.at('$') ? as_target(primary()) : nullptr;
  Node* file = lexer_.skip('<') ? primary() : nullptr;
  if (at_operand() || lexer_.at('+') || lexer_.at('-') || lexer_.at('<')) refuse(disputed);
  return build_.node(Op::getline, target, file);
}

}  // namespace spry::utilities::awk
