#pragma once

#include <cstdint>
#include <string_view>

#include "shell/expand/expander.hpp"

namespace spry::expand {

/// A variable or a part of one, with namerefs followed and the subscript evaluated.
/// It is valid until the expander's arena is released, or a command runs.
struct Reference {
  enum class Kind : std::uint8_t {
    whole,  // name
    index,  // name[index], where the variable is not an associative array.
    key,    // name[key]
    every,  // name[@] or name[*]; `key` says which.
  };

  state::Variable* variable = nullptr;
  Kind kind = Kind::whole;
  std::int64_t index = 0;  // Counted from the start. Negative only if it lies before that.
  std::string_view key = {};
};

/// Whether `text` is a name or, where there are arrays, name[subscript].
bool is_reference(const Expander& expander, std::string_view text);

/// Finds what `text`, which `is_reference` accepts, refers to. The subscript is expanded, unless
/// assoc_expand_once forbids that; a command substitution in it is refused. False after a report.
bool resolve_reference(Expander& expander, std::string_view text, Reference& result);

/// Null if it is unset. An array's own value is its element 0. Not for Kind::every.
const state::Value* value_of(Expander& expander, const Reference& reference);

/// What `test -v` asks, for any `text`, a positional parameter's number included.
bool test_is_set(Expander& expander, std::string_view text, bool& is_set);

}  // namespace spry::expand
