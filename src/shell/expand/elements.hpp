#pragma once

#include <vector>

#include "shell/expand/expander.hpp"

/// Expands words straight to an array's elements. An integer then stays one, and long text is
/// shared with the element that it came from.
namespace spry::expand {

/// As the value of an assignment.
bool expand_element(Expander& expander, const syntax::Word& word, state::Element& result);

/// Appends one for each field of the word.
bool expand_elements(Expander& expander, const syntax::Word& word,
                     std::vector<state::Element>& elements);

}  // namespace spry::expand
