#include "shell/expand/elements.hpp"

#include "shell/expand/arithmetic.hpp"
#include "shell/expand/parameters.hpp"
#include "shell/expand/references.hpp"

namespace spry::expand {
namespace {

bool copy_element(Expander& expander, const syntax::Part& part, state::Element& result) {
  Reference source;
  if (!locate(expander, expander.variable(part), *part.extended->subscript, source)) return false;
  if (const state::Element* element = element_of(source)) {
    result = *element;
    return true;
  }
  Text text;
  if (!read_text(expander, source, text)) return false;
  result = state::Element(text.value_or(""));
  return text || allow_unset(expander, part);
}

}  // namespace

bool expand_element(Expander& expander, const syntax::Word& word, state::Element& result) {
  const Shape shape = expander.takes_shortcuts() ? shape_of(word) : Shape::general;
  if (shape == Shape::element) return copy_element(expander, *word.first, result);
  std::int64_t number = 0;
  std::string_view text;
  if (shape == Shape::arithmetic) {
    if (!evaluate(expander, *word.first->expression, number)) return false;
    result = state::Element(number);
  } else if (is_variable(shape) && expander.variable(*word.first).value().holds_integer()) {
    word.first->variable->value().integer(number);
    result = state::Element(number);
  } else {
    if (!expander.text(word, text)) return false;
    result = state::Element(text);
  }
  return true;
}

bool expand_elements(Expander& expander, const syntax::Word& word,
                     std::vector<state::Element>& elements) {
  if (expander.is_one_field(word) || (shape_of(word) == Shape::arithmetic &&
                                      !expander.state().variables.separators().splits_integers())) {
    state::Element element;
    if (!expand_element(expander, word, element)) return false;
    elements.push_back(std::move(element));
    return true;
  }
  if (shape_of(word) == Shape::all_elements) {
    if (const auto* array = array_of(expander, expander.variable(*word.first)).indexed_array()) {
      array->for_each([&](std::int64_t, const state::Element& each) { elements.push_back(each); });
      return true;
    }
  }
  const ArenaScope temporaries(expander.arena());
  Expander::FieldList fields(expander);
  if (!fields.add(word)) return false;
  for (const std::string_view field : fields.so_far()) elements.emplace_back(field);
  return true;
}

}  // namespace spry::expand
