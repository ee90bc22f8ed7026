#include "shell/expand/unsplit.hpp"

#include <algorithm>

#include "shell/expand/shape.hpp"

namespace spry::expand {

bool UnsplitScope::is_only_text(const syntax::Word& word) {
  return std::ranges::all_of(word.parts(), [](const syntax::Part& part) {
    return is_literal(part) && part.text().find_first_of("$`<>~") == std::string_view::npos;
  });
}

}  // namespace spry::expand
