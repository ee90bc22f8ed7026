#pragma once

#include <cstdint>
#include <string_view>

#include "shell/arith/evaluate.hpp"
#include "shell/expand/references.hpp"

namespace spry::expand {

/// Runs arithmetic on the shell's variables, and reports its errors.
class Calculator {
 public:
  /// `command` is as arithmetic.hpp says.
  Calculator(Expander& expander, std::string_view command)
      : expander_(expander), command_(command) {}

  static arith::Grammar grammar(const Expander& expander) {
    return expander.state().rules->extended_arithmetic ? arith::Grammar::extended
                                                       : arith::Grammar::posix;
  }

  /// For a program whose arguments, if it has any, are all that it took them for.
  bool run(const arith::Program& program, const arith::Argument* arguments, std::int64_t& result);

  /// Uses the program if that gives what its text would, with the arguments written into it.
  bool run_with_any(const arith::Program& program, const arith::Argument* arguments,
                    std::int64_t& result);

  /// Writes the arguments into the text, and compiles that. Those in subscripts stay apart, so
  /// that a key may hold any character.
  bool run_template(std::string_view text, const arith::Argument* arguments, std::int64_t& result);

  /// `text` may be a variable's, and change meanwhile.
  bool run_text(std::string_view text, const arith::Argument* arguments, std::int64_t& result);

  bool test_is_set(const arith::Element& element, const arith::Argument* arguments, bool& is_set);

  // The environment of arith::evaluate.

  bool load(void* slot, std::int64_t& value) {
    auto& variable = *static_cast<state::Variable*>(slot);
    if (variable.value().holds_integer()) [[likely]]
      return variable.value().integer(value);
    // Apart, so that `value` can stay in a register.
    std::int64_t found = 0;
    const bool is_found = load_with_care(variable, found);
    value = found;
    return is_found;
  }

  bool store(void* slot, std::int64_t value) {
    return expander_.assign(*static_cast<state::Variable*>(slot), value) || fail_as_asker();
  }

  bool load(const arith::Element& element, const arith::Argument* arguments, std::int64_t& place,
            std::int64_t& value);
  bool store(const arith::Element& element, const arith::Argument* arguments,
             const std::int64_t* place, std::int64_t value);

 private:
  bool load_with_care(state::Variable& variable, std::int64_t& value);
  bool load(const Reference& reference, std::int64_t& value);
  bool load_with_care(const arith::Element& element, const arith::Argument* arguments,
                      std::int64_t& place, std::int64_t& value);
  bool store_with_care(const arith::Element& element, const arith::Argument* arguments,
                       const std::int64_t* place, std::int64_t value);
  bool locate(const arith::Element& element, const arith::Argument* arguments,
              const std::int64_t* place, Reference& reference);
  bool find_index(const arith::Element& element, const arith::Argument* arguments,
                  std::int64_t& index);
  std::string_view subscript_text(const arith::Element& element, const arith::Argument* arguments,
                                  bool quotes_arguments);
  bool expand_subscript_of(const arith::Element& element, const arith::Argument* arguments,
                           std::string_view& text);
  [[gnu::cold]] bool fail(arith::Fault fault, std::string_view source,
                          const arith::Argument* arguments);
  [[gnu::cold]] bool fail_as_asker() { return command_.empty() && expander_.fail_line(); }

  Expander& expander_;
  std::string_view command_;
};

}  // namespace spry::expand
