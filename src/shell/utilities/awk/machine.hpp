#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "shell/utilities/awk/array.hpp"
#include "shell/utilities/awk/conversions.hpp"
#include "shell/utilities/awk/program.hpp"
#include "shell/utilities/awk/record.hpp"
#include "shell/utilities/awk/streams.hpp"

namespace spry::utilities::awk {

/// Walks a program's tree. Any of its functions may refuse. Those that dispatch are kept small, by
/// `noinline` on the rest, since every node pays for their frames.
class Machine {
 public:
  /// `operands` become ARGV, after the program's `name`.
  Machine(const Program& program, Context& context, Streams& streams, std::string_view name,
          Arguments operands);

  /// For NAME=VALUE on the command line.
  void assign_escaped(std::string_view name, std::string_view escaped);

  /// Returns the exit status.
  int run();

 private:
  /// How a statement ended.
  enum class Flow : std::uint8_t {
    normal,
    break_loop,
    continue_loop,
    next,
    next_file,
    returned,
    exit
  };

  /// Thrown by `exit` within a function.
  struct Exit {};

  struct Variable {
    Value value;
    Array* array = nullptr;
  };

  /// What can be assigned to: a cell, or else a field.
  struct Place {
    Value* cell = nullptr;
    std::size_t index = 0;  // The field, or the array's generation.
    const Array* array = nullptr;
  };

  // machine.cpp: the run as a whole, and the main input.
  Flow run_list(const Node* statements);
  void import_environment();
  void run_rules();
  std::optional<std::string_view> next_record();
  [[gnu::noinline]] bool open_next_operand();
  void open_main(std::string_view name);
  Value& global(special::Slot slot) { return globals_[slot].value; }

  // variables.cpp
  [[gnu::always_inline]] Variable& variable(const Symbol& symbol) {
    return (symbol.is_local ? locals_ : globals_)[symbol.slot];
  }
  [[gnu::always_inline]] static bool is_field_count(const Symbol& symbol) {
    return symbol.slot == special::nf && !symbol.is_local;
  }
  Array& array(const Symbol& symbol);
  Value subscript(const Node* list, Array& array);
  [[gnu::noinline]] Value element(const Node& node);
  [[gnu::noinline]] Value field(const Node& node);
  Place place(const Node& target);
  Value load(const Place& place);
  void store(const Place& place, const Value& value);
  [[gnu::noinline]] void store_special(special::Slot slot, const Value& value);

  // expressions.cpp
  [[gnu::always_inline]] Value evaluate(const Node& node) {
    if (node.op == Op::constant) return node.value;
    if (node.op == Op::variable && !is_field_count(*node.symbol))
      return variable(*node.symbol).value;
    return node.op == Op::field ? field(node) : compute(node);
  }
  [[gnu::always_inline]] double number(const Node& node) {
    if (node.op == Op::constant && node.value.is_number()) return node.value.number;
    if (node.op == Op::variable && variable(*node.symbol).value.is_number())
      return variable(*node.symbol).value.number;
    return compute_number(node);
  }
  std::string_view text(const Node& node);
  Value compute(const Node& node);
  double compute_number(const Node& node);
  bool test(const Node& node);
  bool compare(const Node& node);
  [[gnu::noinline]] bool look_for(const Node& node);
  double arithmetic(Op op, double left, double right);
  [[gnu::noinline]] double costly_arithmetic(Op op, double left, double right);
  [[gnu::noinline]] Value assign(const Node& node);
  double update(const Node& node);
  [[gnu::noinline]] double update_place(const Node& node);
  [[gnu::noinline]] Value concatenation(const Node* list, const Value* joint = nullptr);
  Ref<Pattern> pattern(const Node& node);
  [[gnu::noinline]] Value call(const Node& node);
  [[gnu::noinline]] double getline(const Node& node);

  /// Puts the values of a list on top of `operands_`, and gives the place of the first.
  std::size_t push_values(const Node* list);
  void drop_values(std::size_t base) {
    operands_.erase(operands_.begin() + static_cast<std::ptrdiff_t>(base), operands_.end());
  }

  // functions.cpp
  [[gnu::noinline]] Value builtin(const Node& node);
  [[gnu::noinline]] double mathematics(const Node& node);
  double length(const Node& operand);
  double index(const Node& node);
  double match(const Node& node);
  [[gnu::noinline]] double split(const Node& node);
  [[gnu::noinline]] double substitute(const Node& node);
  std::string_view substring(const Node& node);
  std::string_view change_case(const Node& node);
  std::string_view sprintf(const Node& node);

  // statements.cpp
  Flow execute(const Node& node);
  [[gnu::noinline]] void remove(const Node& node);
  [[gnu::noinline]] Flow leave(const Node& node);
  bool holds(const Node& condition);
  [[gnu::noinline]] bool is_in_range(const Node& node);
  [[gnu::noinline]] Flow loop(const Node& node);
  [[gnu::noinline]] void foresee_loop(const Node& node, std::int64_t steps_before,
                                      std::size_t turns);
  [[gnu::noinline]] Flow for_in(const Node& node);
  [[gnu::noinline]] void print(const Node& node);
  void append_item(Buffer& to, const Value& value, special::Slot ending);

  const Program& program_;
  Context& context_;
  Streams& streams_;
  Conversions convert_{context_};
  Record record_{context_, convert_};
  Terminator terminator_;
  Variable* globals_;  // NF's cell stays unset.
  Variable* locals_ = nullptr;
  Arena frames_;
  int depth_ = 0;  // The heights of the functions that are running.
  Value returned_;
  int status_ = 0;

  Source* main_ = nullptr;
  double next_operand_ = 1;
  bool has_opened_main_ = false;
  bool has_ended_input_ = false;
  bool has_exited_ = false;

  // Kept for their memory.
  std::vector<Value> operands_;
  std::vector<std::string_view> parts_;
  std::vector<Value> pieces_;
  Buffer scratch_;
};

}  // namespace spry::utilities::awk
