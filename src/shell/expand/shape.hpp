#pragma once

#include <cstdint>

#include "shell/syntax/word.hpp"

namespace spry::expand {

/// The forms of word that have a path of their own.
enum class Shape : std::uint8_t {
  unknown,
  constant,         // Empty, or one literal that is not a file name pattern.
  variable,         // $name
  quoted_variable,  // "$name"
  all_parameters,   // "$@"
  all_elements,     // "${name[@]}"
  element,          // ${name[subscript]}, quoted or not.
  arithmetic,       // $(( )), quoted or not.
  braces,           // Open to brace expansion.
  general,
};

/// What Word::shape holds: a Shape, and the two of its effects that are asked for on every use.
struct WordFacts {
  static constexpr std::uint8_t shape = 0x3F;
  static constexpr std::uint8_t may_split = 0x40;
  static constexpr std::uint8_t may_assign = 0x80;
};

std::uint8_t classify(const syntax::Word& word);

inline std::uint8_t facts_of(const syntax::Word& word) {
  if (word.shape == 0) [[unlikely]]
    word.shape = classify(word);
  return word.shape;
}

inline Shape shape_of(const syntax::Word& word) {
  return static_cast<Shape>(facts_of(word) & WordFacts::shape);
}

inline bool may_split(const syntax::Word& word) {
  return (facts_of(word) & WordFacts::may_split) != 0;
}

inline bool may_assign(const syntax::Word& word) {
  return (facts_of(word) & WordFacts::may_assign) != 0;
}

inline bool is_variable(Shape shape) {
  return shape == Shape::variable || shape == Shape::quoted_variable;
}

inline bool is_literal(const syntax::Part& part) { return part.kind == syntax::PartKind::literal; }

inline bool is_plain(const syntax::Part& part, syntax::Parameter parameter) {
  return part.kind == syntax::PartKind::parameter && part.parameter == parameter &&
         part.modifier == syntax::Modifier::none;
}

/// Whether it makes a field even if a quoted list in it has no items: "$empty""$@" does, and
/// "$empty$@" does not.
bool insists_on_field(const syntax::Word& word);

/// The subscript of ${name[subscript]}, whatever its modifier; null for any other part.
inline const syntax::Subscript* direct_subscript(const syntax::Part& part) {
  return part.kind == syntax::PartKind::extended &&
                 part.extended->indirection == syntax::Extended::Indirection::none
             ? part.extended->subscript
             : nullptr;
}

/// Whether it is ${name[subscript]}, of one element.
inline bool is_plain_element(const syntax::Part& part) {
  const syntax::Subscript* subscript =
      part.modifier == syntax::Modifier::none ? direct_subscript(part) : nullptr;
  return subscript != nullptr && subscript->kind == syntax::Subscript::Kind::element &&
         !subscript->source.empty();
}

}  // namespace spry::expand
