#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "base/arena.hpp"
#include "shell/syntax/syntax_error.hpp"
#include "shell/syntax/tree.hpp"

/// Pieces of bash's syntax that are met as text while a script runs. Each function reads the whole
/// text, with extglob and without aliases, and gives null if it is anything else. The text is often
/// data: see `effects_of` before expanding the result.
namespace spry::syntax {

/// The length of the `name` or `name[subscript]` that starts `text`; 0 if there is none.
std::size_t reference_length(std::string_view text);

const Reference* parse_reference(std::string_view text, Arena& arena);

/// What stands between the brackets.
const Subscript* parse_subscript(std::string_view text, Arena& arena);

/// `(...)`, with its parentheses.
const ArrayValue* parse_array_value(std::string_view text, Arena& arena, SyntaxError& error);

/// Words between blanks and newlines, in which operators and `#` are text, as for `compgen -W`.
std::optional<std::span<const Word>> parse_words(std::string_view text, Arena& arena);

/// The `() { ...; }` of an exported function, if it is one definition and nothing more.
const FunctionDefinition* parse_imported_function(std::string_view name, std::string_view text,
                                                  Arena& arena);

}  // namespace spry::syntax
