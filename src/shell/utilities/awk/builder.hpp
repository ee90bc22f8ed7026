#pragma once

#include <string_view>
#include <vector>

#include "shell/utilities/awk/program.hpp"

namespace spry::utilities::awk {

/// A list of nodes that is being read.
struct NodeList {
  void add(Node* node) {
    (last == nullptr ? first : last->next) = node;
    last = node;
    ++size;
  }

  Node* first = nullptr;
  Node* last = nullptr;
  std::size_t size = 0;
};

/// Makes the nodes and symbols of a program. As in mawk, each name has one type throughout.
class Builder {
 public:
  Builder(Program& program, Dialect dialect);

  Node* node(Op op, Node* first = nullptr, Node* second = nullptr, Node* third = nullptr);
  Node* node(Op op, Symbol* symbol, Node* first = nullptr, Node* second = nullptr);
  Node* number(double value);
  Node* string(std::string_view escaped);
  Node* regex(std::string_view source);
  Node* whole_record() { return node(Op::field, number(0)); }
  Node* call(std::string_view name, Node* arguments);

  /// The parameter or else the global of that name, which is used as `type`.
  Symbol* use(std::string_view name, Symbol::Type type);
  static void require(Symbol* symbol, Symbol::Type type);
  Symbol* hidden_variable();

  /// Notes that it is the argument of length().
  void measure(Symbol* symbol) const;

  void open_function(std::string_view name);
  void add_parameter(std::string_view name);
  void close_function(const Node* body);
  bool is_in_function() const { return function_ != nullptr; }

  /// Checks the calls, and settles the type of every symbol.
  void finish();

 private:
  Symbol* add_symbol(std::string_view name);
  Symbol* add_global(std::string_view name);
  void check_call(const Node& call);

  Program& program_;
  Dialect dialect_;
  Symbol* function_ = nullptr;
  std::vector<Symbol*> symbols_;
  std::vector<const Node*> calls_;
};

}  // namespace spry::utilities::awk
