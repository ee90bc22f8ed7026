#include "shell/expand/assignments.hpp"

#include <algorithm>

namespace spry::expand {
namespace {

bool cannot_assign(const syntax::Part& part) {
  if (part.kind == syntax::PartKind::parameter) return part.modifier <= syntax::Modifier::length;
  return part.kind != syntax::PartKind::arithmetic;
}

/// Whether it is `v=$v...`, where the rest cannot change v, so that appending will do.
bool extends_itself(Expander& expander, const state::Variable& variable, const syntax::Word& word) {
  const syntax::Part& first = *word.first;
  return first.kind == syntax::PartKind::parameter && first.parameter == syntax::Parameter::named &&
         first.modifier == syntax::Modifier::none && &expander.variable(first) == &variable &&
         variable.value().is_set() && std::ranges::all_of(word.parts(), cannot_assign) &&
         expander.takes_shortcuts();
}

}  // namespace

bool assign(Expander& expander, const syntax::Assignment& assignment) {
  state::Variable& variable = expander.variable(assignment);
  const syntax::Word& word = assignment.value;
  const Shape shape = Expander::shape_of(word);
  std::string_view text;
  if (assignment.appends || (shape == Shape::general && extends_itself(expander, variable, word))) {
    return expander.join(word.parts().subspan(assignment.appends ? 0 : 1), text) &&
           assign_text(expander, variable, text, true);
  }
  std::int64_t number = 0;
  if (shape == Shape::arithmetic) {
    return expander.arithmetic(*word.first, number) && expander.assign(variable, number);
  }
  if (shape == Shape::variable || shape == Shape::quoted_variable) {
    const state::Value& value = expander.variable(*word.first).value();
    if (value.holds_integer() && value.integer(number)) return expander.assign(variable, number);
  }
  return expander.text(word, text) && expander.assign(variable, text);
}

bool assign_text(Expander& expander, state::Variable& variable, std::string_view value,
                 bool appends) {
  if (!appends) return expander.assign(variable, value);
  return expander.state().variables.append(variable, value) || expander.refuse_readonly(variable);
}

bool assign_text(Expander& expander, const Reference& target, std::string_view value,
                 bool appends) {
  return assign_text(expander, *target.variable, value, appends);
}

bool assign_to_name(Expander& expander, std::string_view name, std::string_view value,
                    bool appends) {
  Reference target;
  return resolve_reference(expander, name, target) && assign_text(expander, target, value, appends);
}

bool expand_list(Expander& expander, const syntax::Assignment&, bool, List&) {
  return expander.fail({"arrays are not there yet"});
}

bool expand_list(Expander& expander, std::string_view, bool, List&) {
  return expander.fail({"arrays are not there yet"});
}

bool store_list(Expander& expander, state::Variable&, List, bool) {
  return expander.fail({"arrays are not there yet"});
}

}  // namespace spry::expand
