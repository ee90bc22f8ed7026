#pragma once

#include "shell/expand/modifiers.hpp"
#include "shell/expand/references.hpp"

namespace spry::expand {

/// What one of bash's ${ } works on, and then what it gives: a text or a list.
struct Subject {
  enum class Kind : std::uint8_t {
    text,
    at,    // A list whose items stay apart in quotes.
    star,  // One that is joined there.
  };

  bool is_list() const { return kind != Kind::text; }

  Kind kind = Kind::text;
  Reference source;            // Without a variable for the other parameters.
  Text text;                   // Empty if it is unset.
  std::optional<Items> items;  // Empty while they are all of those that `source` has.
};

/// Finds the parameter, with its subscript and any indirection.
bool find_subject(Expander& expander, const syntax::Part& part, const syntax::Extended& form,
                  Subject& subject);

/// A list's items, or a text as the one item. A list's are copies.
Items items_of(Expander& expander, Subject& subject);

/// The subscripts of the elements that are set.
Items keys_of(Expander& expander, const state::Variable& variable);

/// The value whose whole text the subject is, or null.
inline const state::Value* owner_of(const Subject& subject) {
  const state::Variable* variable = subject.source.variable;
  return variable != nullptr && variable->value().is_set() ? &variable->value() : nullptr;
}

/// ${v:offset:length}
bool take_slice(Expander& expander, const syntax::Part& part, Subject& subject);

/// The same for a scalar, where the bounds are at hand and not negative. Otherwise false, with no
/// effect.
bool peek_slice(Expander& expander, const syntax::Part& part, std::string_view& result);

/// ${v@letter}
bool transform(Expander& expander, const syntax::Extended& form, Subject& subject);

}  // namespace spry::expand
