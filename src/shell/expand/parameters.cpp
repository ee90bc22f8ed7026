#include "shell/expand/parameters.hpp"

#include "base/function_ref.hpp"
#include "base/restore.hpp"
#include "shell/expand/extended.hpp"
#include "shell/expand/modifiers.hpp"

namespace spry::expand {

using syntax::Modifier;
using syntax::Parameter;
using syntax::Part;

namespace {

bool is_list(const Part& part) {
  return part.parameter == Parameter::at || part.parameter == Parameter::star;
}

Text positional_value(const state::State& state, std::uint64_t index) {
  if (index == 0) return state.shell_name;
  const Fields items = state.parameters.items();
  return index <= items.size() ? Text(items[index - 1]) : std::nullopt;
}

/// False for what is more than a text: arrays, namerefs and bash's lists are for extended.hpp.
bool find_scalar(Expander& expander, const Part& part, Text& value) {
  state::State& state = expander.state();
  if (part.parameter == Parameter::positional) {
    value = positional_value(state, part.index);
  } else if (part.parameter != Parameter::named) {
    if (is_list(part) && state.rules->parameters_are_a_list) return false;
    value = unnamed_value(expander, part);
  } else if (const state::Variable& variable = expander.variable(part); variable.value().is_set()) {
    value = variable.value().text();
  } else {
    using state::Variable;
    return !variable.has(Variable::array | Variable::nameref | Variable::computed);
  }
  return true;
}

const state::Value* owner_of(const Part& part) {
  return part.parameter == Parameter::named ? &part.variable->value() : nullptr;
}

/// Whether Variables::joins_stars could matter inside it.
bool may_meet_star(const Expander& expander, const syntax::Word& operand) {
  return expander.state().rules->parameters_are_a_list && shape_of(operand) == Shape::general;
}

/// Runs `expand` with that as bash has it inside the part's operand.
[[gnu::noinline]] bool within_operand(Expander& expander, const Part& part,
                                      FunctionRef<bool()> expand) {
  state::Variables& variables = expander.state().variables;
  const Restore stars(variables.joins_stars, part.quoted || assigns_default(part.modifier) ||
                                                 !variables.separators().empty());
  return expand();
}

/// Carries out ${v-w}, ${v=w} or ${v?w} for a parameter that is missing.
bool supply_missing(Expander& expander, const Part& part, std::string_view& result) {
  if (is_failure(part.modifier)) return fail_as_asked(expander, part, *part.operand);
  if (!operand_text(expander, part, *part.operand, result)) return false;
  if (is_default(part.modifier)) return true;
  if (part.parameter != Parameter::named) return refuse_to_assign(expander, part);
  state::Variable& variable = expander.variable(part);
  if (!expander.assign(variable, result)) return expander.fail_line();
  if (variable.value().is_set()) result = variable.value().text();  // Attributes may change it.
  return true;
}

bool modify_scalar(Expander& expander, const Part& part, Text value, std::string_view& result) {
  const Modifier modifier = part.modifier;
  result = value.value_or("");
  if (tests_presence(modifier)) {
    if (!is_alternative(modifier))
      return !is_missing(modifier, value) || supply_missing(expander, part, result);
    result = "";
    return is_missing(modifier, value) || operand_text(expander, part, *part.operand, result);
  }
  if (!value && expander.state().options.has(state::Option::nounset)) [[unlikely]]
    return allow_unset(expander, part);
  if (modifier == Modifier::none) return true;
  if (modifier != Modifier::length)
    return !value || trim(expander, modifier, *part.operand, result);
  result = expander.decimal(value ? length_of(expander, result, owner_of(part)) : 0);
  return true;
}

[[gnu::noinline]] bool text_in_full(Expander& expander, const Part& part,
                                    std::string_view& result) {
  if (part.modifier == Modifier::invalid) [[unlikely]]
    return expander.reject({part.text()});
  Text value;
  if (!find_scalar(expander, part, value)) return extended_text(expander, part, result);
  return modify_scalar(expander, part, value, result);
}

bool add_each_parameter(Expander& expander, const Part& part, Builder& builder) {
  Fields items = expander.state().parameters.items();
  if (trims(part.modifier)) {
    const Items trimmed = expander.arena().copy_array(items);
    if (!trim_each(expander, part.modifier, *part.operand, trimmed)) return false;
    items = trimmed;
  }
  builder.add_fields(items, origin_of(part));
  return true;
}

/// Whether it is a list that stays one, and is not a text.
bool gives_fields(const Part& part, const Builder& builder) {
  return is_list(part) && builder.goal() == Builder::Goal::fields &&
         (part.parameter == Parameter::at || !part.quoted);
}

}  // namespace

std::string name_of(const Part& part) {
  std::string name(part.text());
  switch (part.parameter) {
    case Parameter::positional: name = Decimal(static_cast<std::int64_t>(part.index)).view(); break;
    case Parameter::at: name = "@"; break;
    case Parameter::star: name = "*"; break;
    case Parameter::background_pid: name = "!"; break;
    default: break;
  }
  if (part.kind != syntax::PartKind::extended) return name;
  const syntax::Extended& form = *part.extended;
  if (form.subscript != nullptr) name += concatenate({"[", form.subscript->source, "]"});
  return form.indirection == syntax::Extended::Indirection::none ? name : "!" + name;
}

bool allow_unset(Expander& expander, const Part& part) {
  if (!expander.state().options.has(state::Option::nounset)) return true;
  const bool shows_dollar = expander.state().rules->bash_messages && part.lacks_braces &&
                            part.parameter != Parameter::named;
  return expander.allow_unset(concatenate({shows_dollar ? "$" : "", name_of(part)}));
}

bool fail_as_asked(Expander& expander, const Part& part, const syntax::Word& message) {
  std::string_view text = "parameter not set";
  if (has_colon(part.modifier)) {
    text = expander.state().rules->bash_messages ? "parameter null or not set"
                                                 : "parameter not set or null";
  }
  if (message.count > 0 && !expander.text(message, text)) return false;
  return expander.fail({name_of(part), ": ", text}, Severity::shell);
}

bool refuse_to_assign(Expander& expander, const Part& part) {
  if (!expander.state().rules->bash_messages)
    return expander.fail({name_of(part), ": bad variable name"});
  return expander.reject({"$", name_of(part), ": cannot assign in this way"});
}

std::string_view join_items(Expander& expander, Fields items, std::string_view joiner) {
  if (items.size() == 1) return items[0];
  Builder builder = expander.builder(Builder::Goal::text);
  builder.add_joined(items, joiner, Origin::quoted);
  return expander.arena().copy(builder.result());
}

Text unnamed_value(Expander& expander, const Part& part) {
  state::State& state = expander.state();
  switch (part.parameter) {
    case Parameter::positional: return positional_value(state, part.index);
    case Parameter::count: return expander.decimal(std::ssize(state.parameters.items()));
    case Parameter::status: return expander.decimal(state.status);
    case Parameter::shell_pid:
      return expander.decimal(state.shell_pid != 0 ? state.shell_pid
                                                   : expander.substituter().shell_pid());
    case Parameter::background_pid:
      if (state.background_pid == 0) return std::nullopt;
      return expander.decimal(state.jobs.reveal(state.background_pid));
    case Parameter::options:
      return expander.arena().copy(state::option_letters(state.options, state.rules->dialect));
    default:
      return join_items(expander, state.parameters.items(), state.variables.separators().joiner());
  }
}

[[gnu::noinline]] bool peek_integer_in_full(Expander& expander, const Part& part,
                                            std::int64_t& result) {
  if (part.kind == syntax::PartKind::extended) return peek_size(expander, part, result);
  if (part.kind != syntax::PartKind::parameter || part.modifier > Modifier::length) return false;
  const state::State& state = expander.state();
  const bool is_length = part.modifier == Modifier::length;
  switch (part.parameter) {
    case Parameter::named: {
      const state::Value& value = expander.variable(part).value();
      if (!is_length) return value.integer(result);
      if (value.is_set()) result = length_of(expander, value.text(), &value);
      return value.is_set();
    }
    case Parameter::positional: {
      const Text value = positional_value(state, part.index);
      if (!value || !is_length) return value && parse_canonical(*value, result);
      result = length_of(expander, *value, nullptr);
      return true;
    }
    case Parameter::count: result = std::ssize(state.parameters.items()); return !is_length;
    case Parameter::status: result = state.status; return !is_length;
    default: return false;
  }
}

bool parameter_text(Expander& expander, const Part& part, std::string_view& result) {
  const Text value =
      part.modifier != Modifier::invalid ? value_at_hand(expander.state(), part) : std::nullopt;
  if (!value) return text_in_full(expander, part, result);
  result = *value;
  if (part.modifier == Modifier::none) return true;
  if (trims(part.modifier)) return trim(expander, part.modifier, *part.operand, result);
  return modify_scalar(expander, part, value, result);
}

bool operand_text(Expander& expander, const Part& part, const syntax::Word& operand,
                  std::string_view& result) {
  if (shape_of(operand) == Shape::constant) return expander.text(operand, result);
  const auto expand = [&] { return expander.text(operand, result); };
  if (!(may_meet_star(expander, operand) ? within_operand(expander, part, expand) : expand()))
    return false;
  result = expander.arena().copy(result);
  return true;
}

bool add_operand(Expander& expander, const Part& part, const syntax::Word& operand,
                 Builder& builder) {
  // In POSIX, anything quoted makes a field by itself.
  if (part.quoted || (expander.state().rules->parameters_are_a_list && insists_on_field(operand)))
    builder.keep_field();
  const Restore inside(builder.is_in_operand, true);
  const auto add = [&] { return expander.add_parts(operand.parts(), builder, Origin::expansion); };
  return may_meet_star(expander, operand) ? within_operand(expander, part, add) : add();
}

[[gnu::noinline]] bool add_parameter(Expander& expander, const Part& part, Builder& builder) {
  const Modifier modifier = part.modifier;
  if (modifier == Modifier::invalid) [[unlikely]]
    return expander.reject({part.text()});
  if (gives_fields(part, builder) && (modifier == Modifier::none || trims(modifier)) &&
      !expander.state().rules->parameters_are_a_list) {
    return add_each_parameter(expander, part, builder);
  }
  Text value;
  if (!find_scalar(expander, part, value)) return add_extended(expander, part, builder);
  if (tests_presence(modifier)) {
    const bool missing = is_missing(modifier, value);
    if (missing ? is_default(modifier) : is_alternative(modifier)) {
      return add_operand(expander, part, *part.operand, builder);
    }
    if (!missing && gives_fields(part, builder)) return add_each_parameter(expander, part, builder);
  }
  std::string_view piece;
  if (value && modifier == Modifier::none) {
    piece = *value;
  } else if (!modify_scalar(expander, part, value, piece)) {
    return false;
  }
  builder.add(piece, origin_of(part));
  return true;
}

}  // namespace spry::expand
