#pragma once

#include <string>

#include "shell/expand/expander.hpp"

/// Parameter expansion in the forms that POSIX has.
namespace spry::expand {

/// The result does not lie in the workspace.
bool parameter_text(Expander& expander, const syntax::Part& part, std::string_view& result);
bool add_parameter(Expander& expander, const syntax::Part& part, Builder& builder);

/// The w of ${v-w}, ${v=w} or ${v+w}. It lasts as long as the arena's temporaries.
bool operand_text(Expander& expander, const syntax::Part& part, const syntax::Word& operand,
                  std::string_view& result);

/// Adds the w of ${v-w} or ${v+w} in the place of `part`.
bool add_operand(Expander& expander, const syntax::Part& part, const syntax::Word& operand,
                 Builder& builder);

/// The value of a positional parameter, or of a scalar that the part has found before. Empty for
/// anything else, and if it is unset.
[[gnu::always_inline]] inline Text value_at_hand(const state::State& state,
                                                 const syntax::Part& part) {
  if (part.parameter == syntax::Parameter::named) {
    if (part.variable == nullptr || !part.variable->value().is_set()) return std::nullopt;
    return part.variable->value().text();
  }
  const Fields items = state.parameters.items();
  if (part.parameter != syntax::Parameter::positional || part.index - 1 >= items.size())
    return std::nullopt;
  return items[part.index - 1];
}

bool peek_integer_in_full(Expander& expander, const syntax::Part& part, std::int64_t& result);

/// Has no effect, and gives false where finding the part's value takes more than a look.
inline bool peek_integer(Expander& expander, const syntax::Part& part, std::int64_t& result) {
  if (is_plain(part, syntax::Parameter::named) && part.variable != nullptr &&
      part.variable->value().holds_integer()) {
    return part.variable->value().integer(result);
  }
  return peek_integer_in_full(expander, part, result);
}

/// The value of any parameter but a named one. A list is joined as "$*" is.
Text unnamed_value(Expander& expander, const syntax::Part& part);

std::string_view join_items(Expander& expander, Fields items, std::string_view joiner);

/// In characters. `owner` is the value whose whole text it is, or null.
inline std::int64_t length_of(Expander& expander, std::string_view text,
                              const state::Value* owner) {
  if (!expander.state().variables.is_utf8()) return std::ssize(text);
  if (!expander.takes_shortcuts()) owner = nullptr;
  return static_cast<std::int64_t>(expander.characters().count(text, owner));
}

/// As messages name it, with any subscript.
std::string name_of(const syntax::Part& part);

/// These report: an unset parameter under `set -u`, ${v?message}, and ${1=w}.
[[gnu::cold]] bool allow_unset(Expander& expander, const syntax::Part& part);
[[gnu::cold]] bool fail_as_asked(Expander& expander, const syntax::Part& part,
                                 const syntax::Word& message);
[[gnu::cold]] bool refuse_to_assign(Expander& expander, const syntax::Part& part);

}  // namespace spry::expand
