#include "shell/expand/pattern_options.hpp"

namespace spry::expand {

std::optional<pattern::LocaleFile> locale_file(state::State& state,
                                               pattern::LocaleFile::Category category) {
  state::Variables& variables = state.variables;
  const bool collates = category == pattern::LocaleFile::Category::collate;
  for (const char* variable : {"LC_ALL", collates ? "LC_COLLATE" : "LC_NUMERIC", "LANG"}) {
    const std::string_view name = variables.get(variable).value_or("");
    if (name.empty()) continue;
    const auto path = variables.trusts_environment ? variables.get("LOCPATH") : std::nullopt;
    return pattern::LocaleFile::find(category, name, path.value_or(""));
  }
  return std::nullopt;
}

pattern::Collation collation_of(state::State& state) {
  if (!state.rules->sorts_by_locale) return {};
  const auto file = locale_file(state, pattern::LocaleFile::Category::collate);
  return file ? pattern::Collation(*file) : pattern::Collation();
}

}  // namespace spry::expand
