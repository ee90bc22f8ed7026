#include "shell/expand/references.hpp"

namespace spry::expand {

bool is_reference(const Expander&, std::string_view text) { return is_name(text); }

bool resolve_reference(Expander& expander, std::string_view text, Reference& result) {
  result = {&expander.state().variables[text]};
  return true;
}

const state::Value* value_of(Expander& expander, const Reference& reference) {
  return expander.state().variables.value_of(*reference.variable);
}

bool test_is_set(Expander& expander, std::string_view text, bool& is_set) {
  is_set = expander.state().variables.get(text).has_value();
  return true;
}

}  // namespace spry::expand
