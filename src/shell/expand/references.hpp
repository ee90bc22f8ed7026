#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "shell/expand/expander.hpp"

/// Finds variables and elements. A function that returns bool gives false after a report.
namespace spry::expand {

/// A variable or a part of one, with namerefs followed and the subscript evaluated.
/// It is valid until the expander's arena is released, or the running command ends.
struct Reference {
  enum class Kind : std::uint8_t {
    whole,  // name
    index,  // name[index], where the variable is not an associative array; `key` is its text.
    key,    // name[key]
    every,  // name[@] or name[*]; `key` says which.
  };

  /// False for an empty key, and for an index that lies before the start.
  bool is_valid() const { return kind == Kind::key ? !key.empty() : index >= 0; }

  state::Variable* variable = nullptr;
  Kind kind = Kind::whole;
  std::int64_t index = 0;  // Counted from the start.
  std::string_view key = {};
};

/// Whether `text` is a name or, where there are arrays, name[subscript].
bool is_reference(const Expander& expander, std::string_view text);

/// Finds what `text`, which `is_reference` accepts, refers to. The subscript is expanded, unless
/// assoc_expand_once forbids that; a command substitution in it is refused.
bool resolve_reference(Expander& expander, std::string_view text, Reference& result);

/// What the variable stands for. Namerefs in a circle get a warning, and stand for themselves.
bool follow(Expander& expander, state::Variable& variable, Reference& result);

bool locate(Expander& expander, state::Variable& variable, const syntax::Subscript& subscript,
            Reference& result);

/// The variable that a subscript after this one's name applies to.
inline state::Variable& array_of(Expander& expander, state::Variable& variable) {
  const state::Resolved end = expander.state().variables.resolve(variable);
  return end.variable != nullptr && end.subscript.empty() ? *end.variable : variable;
}

/// Counts a negative index from the end.
inline std::int64_t absolute_index(const state::Variable& variable, std::int64_t index) {
  const state::IndexedArray* array = index < 0 ? variable.indexed_array() : nullptr;
  return array != nullptr ? index + 1 + array->last_index() : index;
}

/// Expands a subscript that came as text, but refuses to run a command for it.
bool expand_subscript(Expander& expander, std::string_view source, std::string_view& result);

/// Null unless it is an element of an array, and set.
inline const state::Element* element_of(const Reference& reference) {
  if (reference.kind == Reference::Kind::key) {
    const state::AssociativeArray* array = reference.variable->associative_array();
    return array != nullptr ? array->find(reference.key) : nullptr;
  }
  const state::IndexedArray* array = reference.variable->indexed_array();
  return array != nullptr ? array->find(reference.index) : nullptr;
}

/// Empty if it is unset; valid until the variable changes. An array's own value is its element 0.
/// A reference that is not valid gets a warning.
Text text_of(Expander& expander, const Reference& reference);
Text text_of(Expander& expander, const state::Element* element);

/// The same, with a report of a bad subscript. False if that is an error.
inline bool read_text(Expander& expander, const Reference& reference, Text& text) {
  text = text_of(expander, reference);
  return reference.is_valid() ||
         expander.object({reference.variable->name, ": bad array subscript"});
}

/// A scalar that is set has one.
std::size_t count_elements(const state::Variable& variable);

/// Appends a copy of each element. False, with no report, unless the variable is an array.
bool push_elements(Expander& expander, state::Variable& variable,
                   std::vector<std::string_view>& fields);

/// name[@] is set if it has an element; of an associative array, if it has that key.
bool is_set(Expander& expander, Reference reference);

/// What `test -v` asks, for any `text`, a positional parameter's number included.
bool test_is_set(Expander& expander, std::string_view text, bool& is_set);

}  // namespace spry::expand
