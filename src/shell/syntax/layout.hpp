#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "shell/syntax/tree.hpp"

namespace spry::syntax {

/// Lays commands out with bash's line breaks, indentation and semicolons. Scripts compare such text
/// and cut it up with sed, so its oddities are kept.
class Layout {
 public:
  static std::string of_command(const Node& command, bool with_braces);
  static std::string of_substitution(const Node& commands);
  static std::string of_function(const Node& body, bool is_exported);

  /// The first line of a `for`, `select` or `case`.
  static std::string heading(const ForLoop& node);
  static std::string heading(const CaseClause& node);

 private:
  // Each continues the current line.
  void command(const Node& node) { braced(node, node.braces); }
  void braced(const Node& node, unsigned braces);
  void bare(const Node& node);
  void before_operator(const Node& node);
  void simple(const Simple& node);
  void redirections(const Redirection* first);
  void sequence(Nodes items);
  void separator(bool is_newline);
  void and_or(const AndOr& node);
  void pipeline(const Pipeline& node);
  void conditional(const Conditional& node);
  void loop(const Loop& node);
  void arithmetic_loop(const ArithmeticLoop& node);
  void case_clause(const CaseClause& node);
  void coprocess(const Coprocess& node);
  void function_body(const Node& body, bool starts_line);
  void test(const Test& node);

  /// Puts `body` on lines of its own, one level further in.
  void block(const Node& body);
  void do_block(const Node& body);
  void condition(const Node& commands, std::string_view keyword);
  void close_block(std::string_view keyword);
  void end_command();
  void start_line();
  void connect(std::string_view sign);
  void flush_documents();

  std::string text_;
  std::vector<const DocumentSource*> documents_;  // Their bodies wait for the end of the line.
  std::size_t indentation_ = 0;
  std::size_t step_ = 4;
  unsigned lists_ = 0;  // How many lists and pipelines are open.
  bool in_function_ = false;
  bool in_substitution_ = false;
  bool after_document_ = false;  // The next separator loses its `;`.
};

}  // namespace spry::syntax
