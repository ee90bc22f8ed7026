#include "shell/state/declarations.hpp"

#include "base/quoting.hpp"

namespace spry::state {
namespace {

struct Punctuation {
  std::string_view before_key;
  std::string_view after_key;
};

/// Each pair of an associative array is followed by a space; those of an indexed one are joined.
void append_elements(Buffer& out, Variables& variables, Variable& variable, Punctuation marks) {
  variables.resolve(variable);
  const bool utf8 = variables.is_utf8();
  const auto append_pair = [&](std::string_view key, const Element& element) {
    Element::Digits digits;
    out.append(marks.before_key);
    append_quoted_as(Quoting::key, out, key, utf8);
    out.append(marks.after_key);
    append_quoted_as(Quoting::declaration, out, element.text(digits), utf8);
    out.push_back(' ');
  };
  if (const AssociativeArray* map = variable.associative_array()) map->for_each(append_pair);
  const IndexedArray* array = variable.indexed_array();
  if (array == nullptr || array->size() == 0) return;
  array->for_each(
      [&](std::int64_t index, const Element& element) { append_pair(Decimal(index), element); });
  out.truncate(out.size() - 1);
}

}  // namespace

std::string attribute_letters(const Variable& variable) {
  constexpr std::pair<Variable::Attributes, char> letters[] = {
      {Variable::indexed, 'a'},    {Variable::associative, 'A'}, {Variable::integer, 'i'},
      {Variable::nameref, 'n'},    {Variable::readonly, 'r'},    {Variable::traced, 't'},
      {Variable::exported, 'x'},   {Variable::capitalised, 'c'}, {Variable::lower_case, 'l'},
      {Variable::upper_case, 'u'},
  };
  std::string result;
  for (const auto& [attribute, letter] : letters) {
    if (variable.has(attribute)) result += letter;
  }
  return result;
}

void append_array_value(Buffer& out, Variables& variables, Variable& variable) {
  out.push_back('(');
  append_elements(out, variables, variable, {"[", "]="});
  out.push_back(')');
}

void append_array_pairs(Buffer& out, Variables& variables, Variable& variable) {
  append_elements(out, variables, variable, {"", " "});
}

void append_binding(Buffer& out, Variables& variables, Variable& variable) {
  out.append(variable.name);
  if (variable.is_array()) {
    variables.resolve(variable);
    if (variable.indexed_array() == nullptr && variable.associative_array() == nullptr) return;
    out.push_back('=');
    return append_array_value(out, variables, variable);
  }
  if (!variable.is_set()) return;
  const bool utf8 = variables.is_utf8();
  const Reference* reference = variable.reference();
  out.push_back('=');
  append_quoted_as(Quoting::declaration, out,
                   reference != nullptr ? reference->text() : variables.value_of(variable)->text(),
                   utf8);
}

void append_declaration(Buffer& out, Variables& variables, Variable& variable) {
  const std::string letters = attribute_letters(variable);
  out.append("declare -");
  out.append(letters.empty() ? "-" : letters);
  out.push_back(' ');
  append_binding(out, variables, variable);
}

}  // namespace spry::state
