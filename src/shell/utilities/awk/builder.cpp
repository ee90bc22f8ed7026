#include "shell/utilities/awk/builder.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "shell/utilities/awk/escapes.hpp"
#include "shell/utilities/awk/lexer.hpp"

namespace spry::utilities::awk {
namespace {

using Type = Symbol::Type;

constexpr std::size_t most_symbols = 2000;
constexpr std::uint16_t most_parameters = 100;

constexpr const char* special_names[special::count] = {
    "NF",  "NR",     "FNR",      "FS",     "RS",      "OFS",  "CONVFMT", "OFMT",
    "ORS", "SUBSEP", "FILENAME", "RSTART", "RLENGTH", "ARGC", "ARGV",    "ENVIRON"};

Symbol* holder_of_type(Symbol* symbol) {
  while (symbol->same_type != nullptr) symbol = symbol->same_type;
  return symbol;
}

Symbol* find_in(Symbol* list, std::string_view name) {
  while (list != nullptr && !same_text(list->name, name)) list = list->next;
  return list;
}

}  // namespace

std::size_t Program::footprint() const {
  std::size_t size = sizeof(Program) + node_count * sizeof(Node) + global_count * sizeof(Symbol);
  for (const Ref<Pattern>& pattern : patterns) size += pattern->footprint();
  return size;
}

Symbol* Program::find(std::string_view name) const {
  return find_in(globals[hash_text(name) % buckets], name);
}

Builder::Builder(Program& program, Dialect dialect) : program_(program), dialect_(dialect) {
  for (const char* name : special_names) {
    Symbol* symbol = add_global(name);
    symbol->type = symbol->slot < special::argv ? Type::scalar : Type::array;
  }
}

Node* Builder::node(Op op, Node* first, Node* second, Node* third) {
  std::uint16_t height = 0;
  std::uint32_t weight = 1;
  for (const Node* list : {first, second, third}) {
    for (; list != nullptr; list = list->next) {
      if (list->op == Op::group && list->first->next != nullptr) refuse(unsupported_program);
      height = std::max(height, list->height);
      weight += list->weight;
    }
  }
  if (++height > deepest_nesting) refuse("deep nesting");
  ++program_.node_count;
  return program_.arena.make<Node>(op, Op::constant, height, weight, first, second, third);
}

Node* Builder::node(Op op, Symbol* symbol, Node* first, Node* second) {
  Node* made = node(op, first, second);
  made->symbol = symbol;
  return made;
}

Node* Builder::number(double value) {
  Node* made = node(Op::constant);
  made->value = Value::of(value);
  return made;
}

Node* Builder::string(std::string_view escaped) {
  Node* made = node(Op::constant);
  made->value = Value::of(program_.arena.copy(unescape(escaped, dialect_)));
  return made;
}

Node* Builder::regex(std::string_view source) {
  Node* made = node(Op::regex);
  made->pattern = program_.patterns.emplace_back(compile_pattern(source, dialect_)).get();
  return made;
}

Node* Builder::call(std::string_view name, Node* arguments) {
  Node* made = node(Op::call, use(name, Type::function), arguments);
  calls_.push_back(made);
  return made;
}

Symbol* Builder::add_symbol(std::string_view name) {
  if (symbols_.size() == most_symbols) refuse(unsupported_program);
  return symbols_.emplace_back(program_.arena.make<Symbol>(program_.arena.copy(name)));
}

Symbol* Builder::add_global(std::string_view name) {
  Symbol* symbol = add_symbol(name);
  symbol->slot = program_.global_count++;
  symbol->next = std::exchange(program_.globals[hash_text(name) % Program::buckets], symbol);
  return symbol;
}

Symbol* Builder::hidden_variable() { return add_global(""); }

Symbol* Builder::use(std::string_view name, Type type) {
  Symbol* symbol = function_ == nullptr ? nullptr : find_in(function_->parameters, name);
  if (symbol == nullptr) symbol = program_.find(name);
  if (symbol == nullptr) {
    if (name == "system") refuse("awk runs a command");
    if (is_reserved(name)) refuse("unsupported awk function or variable");
    symbol = add_global(name);
  }
  require(symbol, type);
  program_.uses_environment |= name == "ENVIRON";
  return symbol;
}

void Builder::require(Symbol* symbol, Type type) {
  Type& known = holder_of_type(symbol)->type;
  if (known == Type::unknown) known = type;
  if (type != Type::unknown && known != type) refuse(unsupported_program);
}

void Builder::measure(Symbol* symbol) const {
  if (dialect_ == Dialect::old_mawk && symbol->type == Type::unknown) symbol->type = Type::scalar;
}

void Builder::open_function(std::string_view name) {
  function_ = use(name, Type::function);
  if (function_->body != nullptr) refuse(unsupported_program);
}

void Builder::add_parameter(std::string_view name) {
  const bool is_taken = is_reserved(name) || find_in(function_->parameters, name) != nullptr;
  if (is_taken || function_->parameter_count == most_parameters) refuse(unsupported_program);
  Symbol** end = &function_->parameters;
  while (*end != nullptr) end = &(*end)->next;
  *end = add_symbol(name);
  (*end)->is_local = true;
  (*end)->slot = function_->parameter_count++;
}

void Builder::close_function(const Node* body) { std::exchange(function_, nullptr)->body = body; }

void Builder::check_call(const Node& call) {
  if (call.symbol->body == nullptr) refuse(unsupported_program);
  Symbol* parameter = call.symbol->parameters;
  for (const Node* argument = call.first; argument != nullptr; argument = argument->next) {
    if (parameter == nullptr || argument->op == Op::regex) refuse(unsupported_program);
    if (argument->op == Op::variable) {
      Symbol* passed = holder_of_type(argument->symbol);
      require(parameter, passed->type);
      if (passed != holder_of_type(parameter)) passed->same_type = holder_of_type(parameter);
    } else {
      require(parameter, Type::scalar);
    }
    parameter = parameter->next;
  }
}

void Builder::finish() {
  for (const Node* call : calls_) check_call(*call);
  for (Symbol* symbol : symbols_) {
    symbol->type = holder_of_type(symbol)->type;
    if (symbol->type == Type::function && symbol->body == nullptr) refuse(unsupported_program);
    const Symbol* hidden = symbol->is_local ? program_.find(symbol->name) : nullptr;
    if (hidden != nullptr && (hidden->body != nullptr || hidden->slot < special::count)) {
      refuse(unsupported_program);
    }
  }
}

}  // namespace spry::utilities::awk
