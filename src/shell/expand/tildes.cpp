#include "shell/expand/tildes.hpp"

#include "shell/expand/references.hpp"

namespace spry::expand {
namespace {

/// ~N and ~+N count from the working directory, and ~-N from the other end of the stack.
Text stacked_directory(Expander& expander, std::int64_t number, bool from_end) {
  state::Variables& variables = expander.state().variables;
  const state::Variable* stack = variables.resolve(variables["DIRSTACK"]).variable;
  const state::IndexedArray* entries = stack != nullptr ? stack->indexed_array() : nullptr;
  const std::int64_t last = entries != nullptr ? entries->last_index() : 0;
  const std::int64_t index = from_end ? last + number : number;
  if (index == 0) return variables.get("PWD");
  return text_of(expander, entries != nullptr ? entries->find(index) : nullptr);
}

Text directory_of(Expander& expander, std::string_view prefix) {
  state::Variables& variables = expander.state().variables;
  const bool is_extended = expander.state().rules->extended_tildes;
  if (prefix.empty()) {
    const Text home = variables.get("HOME");
    if (home || !is_extended) return home;
  } else if (is_extended) {
    if (prefix == "+") return variables.get("PWD");
    if (prefix == "-") return variables.get("OLDPWD");
    if (const auto number = parse_decimal(prefix))
      return stacked_directory(expander, *number, prefix[0] == '-');
  }
  return expander.substituter().home_directory(prefix);
}

}  // namespace

std::string_view tilde_text(Expander& expander, const syntax::Part& part) {
  const Text directory = directory_of(expander, part.text());
  return expander.arena().copy(directory ? *directory : concatenate({"~", part.text()}));
}

void add_tilde(Expander& expander, const syntax::Part& part, bool slash_follows, Builder& builder) {
  Text directory = directory_of(expander, part.text());
  if (!directory) {
    builder.add("~", Origin::literal);
    return builder.add(part.text(), Origin::literal);
  }
  if (slash_follows && directory->ends_with('/') && !expander.state().rules->extended_tildes)
    directory->remove_suffix(1);
  builder.add(*directory, Origin::quoted);
}

}  // namespace spry::expand
