#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "shell/expand/expander.hpp"
#include "shell/expand/references.hpp"

/// Every kind of assignment. All follow namerefs and evaluate for -i. They give false after a
/// report, and then Expander::failure says how to go on. Temporaries go in the expander's arena.
namespace spry::expand {

/// name=word, name+=word, name[subscript]=word or name=(words).
bool assign(Expander& expander, const syntax::Assignment& assignment);

/// Of an array, these assign element 0.
bool assign_text(Expander& expander, state::Variable& variable, std::string_view value,
                 bool appends = false);
bool assign_text(Expander& expander, const Reference& target, std::string_view value,
                 bool appends = false);

/// Stores in an element without evaluating anything, and leaves no temporaries.
bool store_element(Expander& expander, const Reference& target, state::Element element);

/// For a name that the user gave, as to `read`: anything that `is_reference` accepts.
bool assign_to_name(Expander& expander, std::string_view name, std::string_view value,
                    bool appends = false);

/// One element of (words), expanded but not yet stored.
struct ListItem {
  std::string_view value;
  std::optional<std::string_view> subscript = {};  // Expanded, but not evaluated.
  bool appends = false;
};
using List = std::span<const ListItem>;

/// Expands the words of name=(words). For an associative array they are not split or matched.
bool expand_list(Expander& expander, const syntax::Assignment& assignment, bool associative,
                 List& list);

/// The same for `text` that is "(words)", as in declare -a 'name=(words)'.
bool expand_list(Expander& expander, std::string_view text, bool associative, List& list);

/// name=(words) or name+=(words).
[[gnu::noinline]] bool assign_list(Expander& expander, const syntax::Assignment& assignment);

/// A variable that is not an array becomes an indexed one.
bool store_list(Expander& expander, state::Variable& variable, List list, bool appends);

}  // namespace spry::expand
