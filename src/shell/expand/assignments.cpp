#include "shell/expand/assignments.hpp"

#include "shell/expand/arithmetic.hpp"
#include "shell/expand/elements.hpp"
#include "shell/expand/unsplit.hpp"

namespace spry::expand {
namespace {

using state::Variable;

/// Whether it is `v=$v...`, where the rest cannot change v, so that appending will do.
bool extends_itself(Expander& expander, const Variable& variable, const syntax::Word& word) {
  return word.count > 1 && is_plain(*word.first, syntax::Parameter::named) &&
         &expander.variable(*word.first) == &variable && variable.value().is_set() &&
         !may_assign(word) && !variable.has(Variable::integer) && expander.takes_shortcuts();
}

/// Reports why Variables would not assign `value`.
[[gnu::cold]] bool refuse(Expander& expander, Variable& variable, std::string_view value) {
  if (variable.is_readonly() || !variable.has(Variable::nameref))
    return expander.refuse_readonly(variable);
  if (variable.reference() == nullptr)
    return expander.fail({"`", value, "': not a valid identifier"}, Severity::command);
  return expander.fail({variable.name, ": circular name reference"}, Severity::command);
}

bool store_scalar(Expander& expander, Variable& variable, std::string_view value, bool appends) {
  state::Variables& variables = expander.state().variables;
  return (appends ? variables.append(variable, value) : variables.assign(variable, value)) ||
         refuse(expander, variable, value);
}

[[gnu::cold]] bool refuse_subscript(Expander& expander, std::string_view name,
                                    std::string_view subscript) {
  return expander.reject({name, "[", subscript, "]: bad array subscript"}, Severity::command);
}

/// Makes name[@] of an associative array an ordinary key, and reports what can take no value.
bool check_target(Expander& expander, Reference& target) {
  const Variable& variable = *target.variable;
  if (target.kind == Reference::Kind::every && variable.has(Variable::associative))
    target.kind = Reference::Kind::key;
  if (target.kind == Reference::Kind::every || !target.is_valid())
    return refuse_subscript(expander, variable.name, target.key);
  const state::Reference* further = variable.reference();
  return !variable.has(Variable::nameref) || target.kind == Reference::Kind::whole ||
         expander.fail(
             {"`", further != nullptr ? further->text() : "", "': not a valid identifier"},
             Severity::command);
}

bool assign_integer(Expander& expander, const Reference& target, std::string_view value,
                    bool appends) {
  if (target.variable->is_readonly()) return expander.refuse_readonly(*target.variable);
  std::int64_t old = 0;
  std::int64_t number = 0;
  if (appends && !evaluate(expander, text_of(expander, target).value_or(""), old)) return false;
  if (!evaluate(expander, value, number)) return false;
  __builtin_add_overflow(old, number, &number);
  if (target.kind != Reference::Kind::whole)
    return store_element(expander, target, state::Element(number));
  return expander.state().variables.assign(*target.variable, number);
}

[[gnu::noinline]] bool assign_word(Expander& expander, const syntax::Assignment& assignment) {
  Variable& variable = expander.variable(assignment);
  const syntax::Word& word = assignment.value;
  std::string_view text;
  if (assignment.appends && is_variable(shape_of(word)) &&
      &expander.variable(*word.first) != &variable && word.first->variable->value().is_set() &&
      !variable.has(Variable::nameref)) {
    return assign_text(expander, variable, word.first->variable->value().text(), true);
  }
  if (assignment.appends || extends_itself(expander, variable, word)) {
    return expander.join(word.parts().subspan(assignment.appends ? 0 : 1), text) &&
           assign_text(expander, variable, text, true);
  }
  return expander.text(word, text) && expander.assign(variable, text);
}

[[gnu::noinline]] bool assign_number(Expander& expander, Variable& variable,
                                     const syntax::Expression& expression) {
  std::int64_t number = 0;
  return evaluate(expander, expression, number) && expander.assign(variable, number);
}

[[gnu::noinline]] bool assign_element(Expander& expander, const syntax::Assignment& assignment) {
  if (assignment.array != nullptr) {
    return expander.reject({assignment.name, "[", assignment.subscript->source,
                            "]: cannot assign list to array member"});
  }
  state::Element value;
  Reference target;
  if (const UnsplitScope unsplit(expander.state().variables, assignment.value);
      !expand_element(expander, assignment.value, value)) {
    return false;
  }
  if (!locate(expander, expander.variable(assignment), *assignment.subscript, target)) return false;
  if (!target.is_valid())
    return refuse_subscript(expander, assignment.name, assignment.subscript->source);
  if (!assignment.appends && (value.holds_integer() || !target.variable->has(Variable::integer)))
    return check_target(expander, target) && store_element(expander, target, std::move(value));
  state::Element::Digits digits;
  return assign_text(expander, target, value.text(digits), assignment.appends);
}

[[gnu::always_inline]] inline bool assign_scalar(Expander& expander,
                                                 const syntax::Assignment& assignment) {
  const syntax::Word& word = assignment.value;
  Variable* const variable = assignment.variable;
  if (variable == nullptr || assignment.appends) return assign_word(expander, assignment);
  const auto shape = static_cast<Shape>(word.shape & WordFacts::shape);
  if (shape == Shape::arithmetic)
    return assign_number(expander, *variable, *word.first->expression);
  if (shape == Shape::constant && word.count == 1)
    return expander.assign(*variable, word.first->text());
  if (is_variable(shape) && word.first->variable != nullptr) {
    const state::Value& value = word.first->variable->value();
    if (std::int64_t number = 0; value.holds_integer() && value.integer(number))
      return expander.assign(*variable, number);
  }
  return assign_word(expander, assignment);
}

[[gnu::noinline]] bool assign_unsplit(Expander& expander, const syntax::Assignment& assignment) {
  const UnsplitScope unsplit(expander.state().variables, assignment.value);
  return assign_scalar(expander, assignment);
}

}  // namespace

[[gnu::noinline]] bool Expander::assign_with_care(Variable& target, std::string_view text) {
  return assign_text(*this, target, text);
}

[[gnu::noinline]] bool Expander::assign_with_care(Variable& target, std::int64_t number) {
  if (target.has(Variable::nameref)) return assign_text(*this, target, Decimal(number));
  return state_.variables.assign(target, number) || refuse_readonly(target);
}

bool assign(Expander& expander, const syntax::Assignment& assignment) {
  if (assignment.subscript != nullptr) return assign_element(expander, assignment);
  if (assignment.array != nullptr) return assign_list(expander, assignment);
  return expander.state().rules->parameters_are_a_list ? assign_unsplit(expander, assignment)
                                                       : assign_scalar(expander, assignment);
}

bool assign_text(Expander& expander, Variable& variable, std::string_view value, bool appends) {
  if (!variable.has(Variable::nameref | Variable::integer))
    return store_scalar(expander, variable, value, appends);
  const ArenaScope temporaries(expander.arena());
  value = expander.arena().copy(value);  // A subscript's expansion may overwrite it.
  Reference target;
  return follow(expander, variable, target) && assign_text(expander, target, value, appends);
}

bool assign_text(Expander& expander, const Reference& target, std::string_view value,
                 bool appends) {
  Reference checked = target;
  if (!check_target(expander, checked)) return false;
  Variable& variable = *checked.variable;
  if (variable.has(Variable::integer) && !variable.has(Variable::nameref))
    return assign_integer(expander, checked, value, appends);
  if (checked.kind == Reference::Kind::whole)
    return store_scalar(expander, variable, value, appends);
  if (!appends) return store_element(expander, checked, state::Element(value));
  state::Variables& variables = expander.state().variables;
  return (checked.kind == Reference::Kind::key
              ? variables.extend_element(variable, checked.key, value)
              : variables.extend_element(variable, checked.index, value)) ||
         expander.refuse_readonly(variable);
}

bool store_element(Expander& expander, const Reference& target, state::Element element) {
  state::Variables& variables = expander.state().variables;
  Variable& array = *target.variable;
  const bool has_key = target.kind == Reference::Kind::key;
  return (has_key ? variables.assign_element(array, target.key, std::move(element))
                  : variables.assign_element(array, target.index, std::move(element))) ||
         expander.refuse_readonly(array);
}

bool assign_to_name(Expander& expander, std::string_view name, std::string_view value,
                    bool appends) {
  if (!name.ends_with(']'))
    return assign_text(expander, expander.state().variables.named(name), value, appends);
  const ArenaScope temporaries(expander.arena());
  value = expander.arena().copy(value);
  Reference target;
  return resolve_reference(expander, name, target) && assign_text(expander, target, value, appends);
}

}  // namespace spry::expand
