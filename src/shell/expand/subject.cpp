#include "shell/expand/subject.hpp"

#include <algorithm>

#include "shell/expand/parameters.hpp"

namespace spry::expand {
namespace {

using Indirection = syntax::Extended::Indirection;

Subject::Kind list_kind(bool is_at) { return is_at ? Subject::Kind::at : Subject::Kind::star; }

bool read_source(Expander& expander, Subject& subject) {
  if (subject.source.kind != Reference::Kind::every)
    return read_text(expander, subject.source, subject.text);
  subject.kind = list_kind(subject.source.key == "@");
  return true;
}

void read_unnamed(Expander& expander, const syntax::Part& part, Subject& subject) {
  if (part.parameter == syntax::Parameter::at || part.parameter == syntax::Parameter::star) {
    subject.kind = list_kind(part.parameter == syntax::Parameter::at);
  } else {
    subject.text = unnamed_value(expander, part);
  }
}

/// Makes `part` the positional or special parameter of that name, if there is one.
bool name_unnamed(std::string_view name, syntax::Part& part) {
  using enum syntax::Parameter;
  if (!name.empty() && std::ranges::all_of(name, is_digit)) {
    part.parameter = positional;
    part.index = static_cast<std::uint64_t>(parse_decimal(name).value_or(-1));
    return true;
  }
  constexpr syntax::Parameter special[] = {at,        star,           count,  status,
                                           shell_pid, background_pid, options};
  const std::size_t position = name.size() == 1 ? std::string_view("@*#?$!-").find(name[0]) : 99;
  if (position < std::size(special)) part.parameter = special[position];
  return position < std::size(special);
}

bool follow_indirection(Expander& expander, const syntax::Part& part, Subject& subject) {
  if (subject.source.variable != nullptr && !subject.source.variable->exists())
    return expander.reject(
        {std::string_view(name_of(part)).substr(1), ": invalid indirect expansion"});
  Text name = subject.text;
  if (subject.is_list() && !items_of(expander, subject).empty())
    name = join_items(expander, *subject.items, " ");
  subject = {};
  if (!name) return true;
  if (syntax::Part unnamed; name_unnamed(*name, unnamed)) {
    read_unnamed(expander, unnamed, subject);
    return true;
  }
  if (!is_reference(expander, *name)) return expander.reject({*name, ": invalid variable name"});
  if (!resolve_reference(expander, *name, subject.source)) return false;
  return read_source(expander, subject);
}

/// ${!name} of a nameref is the name at the end of its chain.
bool name_target(Expander& expander, const state::Variable& nameref, Subject& subject) {
  const state::Resolved end =
      expander.state().variables.resolve(const_cast<state::Variable&>(nameref));
  if (end.variable == nullptr || end.variable->has(state::Variable::nameref))
    return expander.reject({nameref.name, ": invalid indirect expansion"});
  subject.text =
      end.subscript.empty()
          ? end.variable->name
          : expander.arena().copy(concatenate({end.variable->name, "[", end.subscript, "]"}));
  return true;
}

Items names_with_prefix(Expander& expander, std::string_view prefix) {
  std::vector<std::string_view> names;
  for (const state::Variable* variable : expander.state().variables.sorted()) {
    if (variable->is_set() && variable->name.starts_with(prefix))
      names.push_back(expander.arena().copy(variable->name));
  }
  return expander.arena().copy_array<std::string_view>(names);
}

Items room_for(Expander& expander, std::size_t count) {
  return {expander.arena().allocate_array<std::string_view>(count), count};
}

}  // namespace

bool find_subject(Expander& expander, const syntax::Part& part, const syntax::Extended& form,
                  Subject& subject) {
  if (form.indirection >= Indirection::names_at) {
    subject.kind = list_kind(form.indirection == Indirection::names_at);
    subject.items = names_with_prefix(expander, part.text());
    return true;
  }
  if (part.parameter != syntax::Parameter::named) {
    read_unnamed(expander, part, subject);
  } else if (state::Variable& variable = expander.variable(part); form.subscript != nullptr) {
    if (form.subscript->source.empty()) return expander.reject({form.source, ": bad substitution"});
    if (!locate(expander, variable, *form.subscript, subject.source)) return false;
    if (!read_source(expander, subject)) return false;
  } else if (variable.value().is_set()) {
    subject.source.variable = &variable;
    subject.text = variable.value().text();
  } else if (form.indirection == Indirection::value && variable.has(state::Variable::nameref)) {
    return name_target(expander, variable, subject);
  } else {
    if (!follow(expander, variable, subject.source)) return false;
    if (!read_source(expander, subject)) return false;
  }
  if (form.indirection == Indirection::keys)
    subject.items = keys_of(expander, *subject.source.variable);
  return form.indirection != Indirection::value || follow_indirection(expander, part, subject);
}

Items items_of(Expander& expander, Subject& subject) {
  if (!subject.is_list()) return subject.text ? Items(&*subject.text, 1) : Items();
  if (subject.items) return *subject.items;
  Arena& arena = expander.arena();
  if (subject.source.variable == nullptr)
    return subject.items.emplace(arena.copy_array(expander.state().parameters.items()));
  const Expander::FieldList elements(expander);
  std::vector<std::string_view>& stack = expander.workspace().fields;
  if (!push_elements(expander, *subject.source.variable, stack)) {
    if (const Text scalar = text_of(expander, {subject.source.variable}))
      stack.push_back(arena.copy(*scalar));
  }
  return subject.items.emplace(arena.copy_array(elements.so_far()));
}

Items keys_of(Expander& expander, const state::Variable& variable) {
  const Items keys = room_for(expander, count_elements(variable));
  std::string_view* next = keys.data();
  if (const state::IndexedArray* indexed = variable.indexed_array()) {
    indexed->for_each(
        [&](std::int64_t index, const state::Element&) { *next++ = expander.decimal(index); });
  } else if (const state::AssociativeArray* keyed = variable.associative_array()) {
    keyed->for_each(
        [&](std::string_view key, const state::Element&) { *next++ = expander.arena().copy(key); });
  } else if (!keys.empty()) {
    *next = "0";
  }
  return keys;
}

}  // namespace spry::expand
