#pragma once

#include "shell/utilities/awk/builder.hpp"
#include "shell/utilities/awk/lexer.hpp"

namespace spry::utilities::awk {

/// Counts one level of a parser's recursion.
class Nesting {
 public:
  explicit Nesting(int& depth);
  Nesting(const Nesting&) = delete;
  Nesting& operator=(const Nesting&) = delete;
  ~Nesting() { --depth_; }

 private:
  int& depth_;
};

/// Reads expressions. It refuses those that the awks' grammars read differently, such as
/// `a < b < c`, and those that gawk warns about.
class ExpressionParser {
 public:
  ExpressionParser(Lexer& lexer, Builder& builder, int& depth)
      : lexer_(lexer), build_(builder), depth_(depth) {}

  Node* expression();

  /// The arguments of print, where a bare > is a redirection.
  Node* print_list();

  /// The file of a redirection.
  Node* concatenation();

  /// What follows an opening bracket, and the closing one.
  Node* subscripts();

 private:
  Node* logical(Token joint);
  Node* assignment();
  Node* membership();
  Node* matching();
  Node* comparison();
  Node* sum();
  Node* product();
  Node* unary();
  Node* postfix();
  Node* primary();
  Node* field();
  Node* parenthesised();
  Node* named();
  Node* builtin();
  Node* getline();
  Node* arithmetic(Op op, Node* left, Node* right);
  Node* update(Op op, Op detail, Node* target, Node* value);
  Node* argument();
  NodeList list(char closer, bool takes_arrays);
  bool at_operand() const;

  Lexer& lexer_;
  Builder& build_;
  int& depth_;
  bool is_in_print_ = false;
  const char* print_start_ = nullptr;  // Where `(a, b)` may stand alone.
};

}  // namespace spry::utilities::awk
