#include "base/restore.hpp"
#include "shell/utilities/awk/expression_parser.hpp"

namespace spry::utilities::awk {
namespace {

/// Reads the items and statements of a program.
class Parser {
 public:
  Parser(std::string_view source, Dialect dialect, Program& program)
      : program_(program),
        lexer_(source),
        build_(program, dialect),
        read_(lexer_, build_, depth_) {}

  void run() {
    lexer_.skip_newlines();
    do {
      item();
      lexer_.skip(';');
      lexer_.skip_newlines();
    } while (!lexer_.at(Token::end));
    build_.finish();
    program_.begin = begin_.first;
    program_.rules = rules_.first;
    program_.end = end_.first;
  }

 private:
  void item() {
    if (lexer_.skip(Token::function_word)) return function();
    if (lexer_.skip(Token::begin_word)) return begin_.add(block());
    if (lexer_.skip(Token::end_word)) return end_.add(block());
    const Restore in_rule(is_in_rule_, true);
    if (lexer_.at('{')) return rules_.add(block());
    Node* pattern = read_.expression();
    if (lexer_.skip(',')) {
      lexer_.skip_newlines();
      pattern = build_.node(Op::range, build_.hidden_variable(), pattern, read_.expression());
    }
    if (!lexer_.at('{') && !at_statement_end()) refuse(unsupported_program);
    Node* action = lexer_.at('{') ? block() : build_.node(Op::print, build_.whole_record());
    rules_.add(build_.node(Op::if_else, pattern, action));
  }

  void function() {
    if (!lexer_.at(Token::name) && !lexer_.at(Token::called_name)) refuse(unsupported_program);
    build_.open_function(lexer_.take().text);
    lexer_.expect('(');
    for (bool is_first = true; !lexer_.skip(')'); is_first = false) {
      if (!is_first) {
        lexer_.expect(',');
        lexer_.skip_newlines();
      }
      build_.add_parameter(lexer_.expect(Token::name).text);
    }
    lexer_.skip_newlines();
    build_.close_function(block());
  }

  Node* block() {
    lexer_.expect('{');
    NodeList statements;
    for (lexer_.skip_newlines(); !lexer_.skip('}');) statements.add(statement());
    return statements.size == 1 ? statements.first : build_.node(Op::block, statements.first);
  }

  /// Also takes the newlines before and after it.
  Node* statement() {
    const Nesting nesting(depth_);
    lexer_.skip_newlines();
    Node* result = bare_statement();
    lexer_.skip_newlines();
    return result;
  }

  Node* bare_statement() {
    if (lexer_.at('{')) return block();
    if (lexer_.skip(';')) return build_.node(Op::block);
    if (lexer_.skip(Token::if_word)) return if_statement();
    if (lexer_.skip(Token::for_word)) return for_statement();
    if (lexer_.skip(Token::while_word)) {
      Node* test = condition();
      return build_.node(Op::loop, test, loop_body());
    }
    Node* simple = simple_statement();
    if (!lexer_.at('}') && !lexer_.skip(';')) lexer_.expect(Token::newline);
    return simple;
  }

  Node* simple_statement() {
    if (lexer_.at(Token::print_word)) return print();
    if (lexer_.at(Token::jump_word)) return jump();
    if (lexer_.skip(Token::delete_word)) {
      Symbol* array = build_.use(lexer_.expect(Token::name).text, Symbol::Type::array);
      return build_.node(Op::remove, array, lexer_.skip('[') ? read_.subscripts() : nullptr);
    }
    if (lexer_.skip(Token::do_word)) {
      Node* body = loop_body();
      lexer_.expect(Token::while_word);
      return build_.node(Op::do_loop, condition(), body);
    }
    // After a parenthesis, mawk takes a slash for a division.
    if (lexer_.at('/') || lexer_.at(Token::update)) refuse(disputed);
    return read_.expression();
  }

  bool at_statement_end() const {
    return lexer_.at(';') || lexer_.at('}') || lexer_.at(Token::newline) || lexer_.at(Token::end);
  }

  Node* condition() {
    lexer_.expect('(');
    Node* test = read_.expression();
    lexer_.expect(')');
    return test;
  }

  Node* loop_body() {
    const Restore in_loop(is_in_loop_, true);
    return statement();
  }

  Node* if_statement() {
    Node* test = condition();
    Node* chosen = statement();
    return build_.node(Op::if_else, test, chosen,
                       lexer_.skip(Token::else_word) ? statement() : nullptr);
  }

  Node* for_clause(char closer) {
    Node* clause = lexer_.at(closer) ? nullptr : read_.expression();
    lexer_.expect(closer);
    return clause;
  }

  Node* for_statement() {
    lexer_.expect('(');
    if (Lexer ahead = lexer_; ahead.skip(Token::name) && ahead.skip(Token::in_word)) {
      Node* key = build_.node(Op::variable, build_.use(lexer_.take().text, Symbol::Type::scalar));
      lexer_.take();
      Symbol* array = build_.use(lexer_.expect(Token::name).text, Symbol::Type::array);
      lexer_.expect(')');
      return build_.node(Op::for_in, array, key, loop_body());
    }
    NodeList steps;
    if (Node* start = for_clause(';')) steps.add(start);
    Node* test = for_clause(';');
    Node* step = for_clause(')');
    steps.add(build_.node(Op::loop, test, loop_body(), step));
    return build_.node(Op::block, steps.first);
  }

  Node* print() {
    const Op op = lexer_.take().op;
    const auto at_redirection = [&] { return lexer_.at('>') || lexer_.at(Token::append); };
    const bool is_bare = op == Op::print && (at_statement_end() || at_redirection());
    Node* arguments = is_bare ? build_.whole_record() : read_.print_list();
    if (!at_redirection()) return build_.node(op, arguments);
    const bool appends = lexer_.take().token == Token::append;
    Node* made = build_.node(op, arguments, read_.concatenation());
    if (appends) made->detail = Op::add;
    return made;
  }

  Node* jump() {
    const Op op = lexer_.take().op;
    const bool is_allowed = op == Op::return_value                  ? build_.is_in_function()
                            : op == Op::next || op == Op::next_file ? is_in_rule_
                                                                    : op == Op::exit || is_in_loop_;
    if (!is_allowed) refuse(unsupported_program);
    const bool has_value = (op == Op::exit || op == Op::return_value) && !at_statement_end();
    return build_.node(op, has_value ? read_.expression() : nullptr);
  }

  Program& program_;
  int depth_ = 0;
  Lexer lexer_;
  Builder build_;
  ExpressionParser read_;
  NodeList begin_;
  NodeList rules_;
  NodeList end_;
  bool is_in_rule_ = false;
  bool is_in_loop_ = false;
};

}  // namespace

Ref<Program> compile(std::string_view source, Dialect dialect) {
  Ref<Program> program = make_ref<Program>();
  try {
    Parser(source, dialect, *program).run();
  } catch (const Refusal& refusal) {
    program = make_ref<Program>();
    program->refusal = refusal.reason;
  }
  return program;
}

}  // namespace spry::utilities::awk
