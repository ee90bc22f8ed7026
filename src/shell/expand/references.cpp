#include "shell/expand/references.hpp"

#include "base/stack_guard.hpp"
#include "shell/arith/tokens.hpp"
#include "shell/expand/arithmetic.hpp"
#include "shell/expand/fragment.hpp"
#include "shell/syntax/effects.hpp"
#include "shell/syntax/fragments.hpp"

namespace spry::expand {
namespace {

bool locate_by_text(Expander& expander, state::Variable& array, std::string_view subscript,
                    bool expands_keys, Reference& result) {
  result = {&array, Reference::Kind::every, 0, expander.arena().copy(subscript)};
  if (subscript == "@" || subscript == "*") return true;
  const bool is_associative = array.has(state::Variable::associative);
  result.kind = is_associative ? Reference::Kind::key : Reference::Kind::index;
  if (arith::needs_expansion(subscript) && (expands_keys || !is_associative) &&
      !expand_subscript(expander, result.key, result.key)) {
    return false;
  }
  if (is_associative) return true;
  if (!evaluate(expander, result.key, result.index)) return false;
  result.index = absolute_index(array, result.index);
  return true;
}

}  // namespace

bool is_reference(const Expander& expander, std::string_view text) {
  const std::size_t length = name_length(text);
  if (length == text.size()) return length > 0;
  if (!expander.state().rules->names_take_subscripts || !state::is_reference_text(text))
    return false;
  if (arith::subscript_length(text.substr(length)) == text.size() - length) return true;
  const state::Variable* array = expander.state().variables.find(text.substr(0, length));
  return expander.state().options.has(state::Shopt::assoc_expand_once) && array != nullptr &&
         array->has(state::Variable::associative);
}

bool expand_subscript(Expander& expander, std::string_view source, std::string_view& result) {
  if (stack_is_low())
    return on_fresh_stack([&] { return expand_subscript(expander, source, result); });
  int& depth = expander.nesting().depth;
  if (depth >= Nesting::deepest)
    return expander.fail({source, ": expression recursion level exceeded"});
  const Restore deeper(depth, depth + 1);
  const Fragment fragment(expander);
  const syntax::Subscript* subscript = syntax::parse_subscript(source, fragment.arena());
  if (subscript == nullptr) return expander.reject({"[", source, "]: bad array subscript"});
  if (syntax::effects_of(subscript->key).runs_commands)
    return expander.fail({"[", source, "]: a subscript that came from data may not run commands"});
  if (!expander.text(subscript->key, result)) return false;
  result = expander.arena().copy(result);
  return true;
}

bool follow(Expander& expander, state::Variable& variable, Reference& result) {
  const auto [target, subscript] = expander.state().variables.resolve(variable);
  result = {target != nullptr ? target : &variable};
  if (target == nullptr)
    return expander.warn({"warning: ", variable.name, ": circular name reference"});
  return subscript.empty() || locate_by_text(expander, *target, subscript, true, result);
}

bool resolve_reference(Expander& expander, std::string_view text, Reference& result) {
  const std::size_t length = name_length(text);
  state::Variable& variable = expander.state().variables.named(text.substr(0, length));
  if (length == text.size()) return follow(expander, variable, result);
  return locate_by_text(expander, array_of(expander, variable),
                        text.substr(length + 1, text.size() - length - 2),
                        !expander.state().options.has(state::Shopt::assoc_expand_once), result);
}

bool locate(Expander& expander, state::Variable& variable, const syntax::Subscript& subscript,
            Reference& result) {
  state::Variable& array = array_of(expander, variable);
  result = {&array, Reference::Kind::every, 0, subscript.source};
  if (subscript.kind != syntax::Subscript::Kind::element) return true;
  if (array.has(state::Variable::associative)) {
    result.kind = Reference::Kind::key;
    const Restore stars(expander.state().variables.joins_stars, true);
    if (!expander.text(subscript.key, result.key)) return false;
    result.key = expander.arena().copy(result.key);
    return true;
  }
  result.kind = Reference::Kind::index;
  if (subscript.source.empty()) {
    result.index = -1;
    return true;
  }
  if (!evaluate(expander, subscript.key, result.index)) return false;
  result.index = absolute_index(array, result.index);
  return true;
}

Text text_of(Expander& expander, const state::Element* element) {
  if (element == nullptr) return std::nullopt;
  if (!element->holds_integer()) return element->stored_text();
  return element->text(*expander.arena().allocate_array<state::Element::Digits>(1));
}

Text text_of(Expander& expander, const Reference& reference) {
  const state::Variable& variable = *reference.variable;
  if (!reference.is_valid()) return std::nullopt;
  if (variable.has(state::Variable::associative) && reference.kind != Reference::Kind::key)
    return text_of(expander, element_of({reference.variable, Reference::Kind::key, 0, "0"}));
  if (variable.is_array()) return text_of(expander, element_of(reference));
  if (reference.index != 0) return std::nullopt;
  if (variable.value().is_set()) return variable.value().text();
  const state::Value* computed = expander.state().variables.value_of(variable);
  return computed != nullptr ? Text(expander.arena().copy(computed->text())) : std::nullopt;
}

std::size_t count_elements(const state::Variable& variable) {
  if (const state::IndexedArray* array = variable.indexed_array()) return array->size();
  if (const state::AssociativeArray* array = variable.associative_array()) return array->size();
  return variable.is_set() && !variable.has(state::Variable::array | state::Variable::nameref);
}

bool push_elements(Expander& expander, state::Variable& variable,
                   std::vector<std::string_view>& fields) {
  const state::Variable& array = array_of(expander, variable);
  const auto push = [&](auto /*subscript*/, const state::Element& element) {
    state::Element::Digits digits;
    fields.push_back(expander.arena().copy(element.text(digits)));
  };
  if (const state::IndexedArray* indexed = array.indexed_array()) indexed->for_each(push);
  if (const state::AssociativeArray* keyed = array.associative_array()) keyed->for_each(push);
  return array.is_array();
}

bool is_set(Expander& expander, Reference reference) {
  if (reference.kind == Reference::Kind::every) {
    if (!reference.variable->has(state::Variable::associative))
      return count_elements(*reference.variable) > 0;
    reference.kind = Reference::Kind::key;
  }
  return (reference.is_valid() || reference.kind != Reference::Kind::key) &&
         text_of(expander, reference).has_value();
}

bool test_is_set(Expander& expander, std::string_view text, bool& is_set) {
  is_set = false;
  if (!is_reference(expander, text)) {
    const auto number = parse_decimal(text);
    is_set = number && *number >= 0 && *number <= std::ssize(expander.state().parameters.items());
    return true;
  }
  const ArenaScope temporaries(expander.arena());
  Reference reference;
  if (!resolve_reference(expander, text, reference)) return false;
  is_set = expand::is_set(expander, reference);
  return true;
}

}  // namespace spry::expand
