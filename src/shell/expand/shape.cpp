#include "shell/expand/shape.hpp"

#include <algorithm>

#include "shell/syntax/effects.hpp"

namespace spry::expand {
namespace {

Shape find_shape(const syntax::Word& word) {
  using Kind = syntax::Subscript::Kind;
  if (word.may_brace_expand) return Shape::braces;
  if (word.count > 1) return Shape::general;
  const syntax::Part& part = *word.first;
  if (is_plain(part, syntax::Parameter::named))
    return part.quoted ? Shape::quoted_variable : Shape::variable;
  if (is_plain(part, syntax::Parameter::at) && part.quoted) return Shape::all_parameters;
  if (part.kind == syntax::PartKind::arithmetic) return Shape::arithmetic;
  const syntax::Subscript* subscript = direct_subscript(part);
  if (subscript == nullptr || part.modifier != syntax::Modifier::none) return Shape::general;
  if (is_plain_element(part)) return Shape::element;
  return subscript->kind == Kind::at && part.quoted ? Shape::all_elements : Shape::general;
}

bool may_be_list(const syntax::Part& part) {
  if (part.parameter == syntax::Parameter::at) return true;
  if (part.kind != syntax::PartKind::extended) return false;
  const syntax::Subscript* subscript = direct_subscript(part);
  return subscript != nullptr ? subscript->kind == syntax::Subscript::Kind::at
                              : part.extended->indirection != syntax::Extended::Indirection::none;
}

}  // namespace

bool insists_on_field(const syntax::Word& word) {
  int quotations = 0;
  int with_lists = 0;
  bool has_list = false;
  for (const syntax::Part& part : word.parts()) {
    if (!part.quoted) continue;
    if (is_literal(part)) return true;
    if (part.opens_quotes) {
      ++quotations;
      has_list = false;
    }
    if (may_be_list(part) && !std::exchange(has_list, true)) ++with_lists;
  }
  return quotations > std::max(with_lists, 1);
}

std::uint8_t classify(const syntax::Word& word) {
  if (word.count == 0 ||
      (word.count == 1 && is_literal(*word.first) && !word.may_glob && !word.may_brace_expand)) {
    return static_cast<std::uint8_t>(Shape::constant);
  }
  const syntax::Effects effects = syntax::effects_of(word);
  return static_cast<std::uint8_t>(static_cast<unsigned>(find_shape(word)) |
                                   (effects.may_split ? WordFacts::may_split : 0U) |
                                   (effects.may_assign ? WordFacts::may_assign : 0U));
}

}  // namespace spry::expand
