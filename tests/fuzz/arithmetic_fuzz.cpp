// The input is an expression. In parentheses it must give the same result, in either grammar.

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "shell/arith/evaluate.hpp"
#include "shell/arith/messages.hpp"
#include "shell/arith/tokens.hpp"

namespace {

namespace arith = spry::arith;

class Slots final : public arith::Resolver {
 public:
  void* resolve(std::string_view name) override {
    return &values_[spry::hash_text(name) % values_.size()];
  }

  static bool load(void* slot, std::int64_t& value) {
    value = *static_cast<std::int64_t*>(slot);
    return true;
  }

  static bool store(void* slot, std::int64_t value) {
    *static_cast<std::int64_t*>(slot) = value;
    return true;
  }

  /// All the elements of a variable are the variable itself.
  bool load(const arith::Element& element, const arith::Argument* arguments, std::int64_t& place,
            std::int64_t& value) {
    return evaluate(element.index, arguments + element.first_argument, *this, place).error ==
               arith::Error::none &&
           load(element.variable, value);
  }

  static bool store(const arith::Element& element, const arith::Argument* /*arguments*/,
                    const std::int64_t* /*place*/, std::int64_t value) {
    return store(element.variable, value);
  }

 private:
  std::array<std::int64_t, 4> values_{0, -1, INT64_MIN, INT64_MAX};
};

std::optional<std::int64_t> value_of(std::string_view text, arith::Grammar grammar) {
  spry::Arena arena;
  Slots slots;
  const arith::Program program = arith::compile(text, grammar, arena, slots);
  const std::vector<arith::Argument> arguments(std::ranges::count(text, arith::argument_marker),
                                               {-1, nullptr});
  std::int64_t result = 0;
  const arith::Fault fault = evaluate(program, arguments.data(), slots, result);
  if (fault.error == arith::Error::none) return result;
  if (arith::describe(fault, text, arguments.data(), grammar).empty()) std::abort();
  return std::nullopt;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string text(reinterpret_cast<const char*>(data), size);
  const bool fits_in_parentheses =
      size < arith::deepest_nesting && !std::ranges::all_of(text, spry::is_space);
  for (const arith::Grammar grammar : {arith::Grammar::posix, arith::Grammar::extended}) {
    const auto value = value_of(text, grammar);
    if (value && fits_in_parentheses && value != value_of("(" + text + ")", grammar)) std::abort();
  }
  const auto value = value_of(text, arith::Grammar::posix);
  std::int64_t number = 0;
  if (value && arith::parse_value(text, number) && number != *value) std::abort();
  return 0;
}
