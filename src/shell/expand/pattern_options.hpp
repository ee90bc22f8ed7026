#pragma once

#include <cstdint>
#include <optional>

#include "shell/pattern/collation.hpp"
#include "shell/pattern/glob_options.hpp"
#include "shell/state/state.hpp"

namespace spry::expand {

/// The part of the locale that the shell's variables name; empty if that is as in C.
std::optional<pattern::LocaleFile> locale_file(state::State& state,
                                               pattern::LocaleFile::Category category);

/// The order of pathnames, and of `[[ < ]]`.
pattern::Collation collation_of(state::State& state);

enum class PatternUse : std::uint8_t {
  trim,       // Also ${v^p} and pathnames.
  match,      // `case` and ${v/p/r}, which heed nocasematch.
  condition,  // As `match`, and always with groups.
};

inline pattern::GlobOptions pattern_options(state::State& state, PatternUse use) {
  const bool utf8 = state.variables.is_utf8();
  if (!state.rules->has_bash_patterns) return {.utf8 = utf8};
  using enum state::Shopt;
  return {.utf8 = utf8,
          .bash_brackets = true,
          .extended = use == PatternUse::condition || state.options.has(extglob),
          .ignore_case = use != PatternUse::trim && state.options.has(nocasematch),
          .collation = state.options.has(globasciiranges) ? 0 : collation_of(state).number()};
}

}  // namespace spry::expand
