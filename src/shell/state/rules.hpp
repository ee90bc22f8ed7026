#pragma once

#include "shell/syntax/dialect.hpp"

namespace spry::state {

/// Every way in which the dialects behave differently, by name. Code asks for the one difference
/// that concerns it. `dialect` itself is only for the parser and the table of built-ins.
class Rules {
  const bool bash_;
  const bool native_;  // bash, outside its POSIX mode.

 public:
  constexpr Rules(syntax::Dialect language, bool posix_mode)
      : bash_(language == syntax::Dialect::bash),
        native_(bash_ && !posix_mode),
        dialect(language) {}

  const syntax::Dialect dialect;

  // Messages.

  /// "file: line 3: ", and bash's words for the common errors.
  const bool bash_messages = bash_;

  // Commands.

  /// They are found before functions, their assignments last, and their errors end a script.
  const bool special_builtins_are_strict = !native_;
  const bool local_is_special = !bash_;
  /// `$_`, BASH_COMMAND and the DEBUG trap.
  const bool records_commands = bash_;
  const bool substitutions_drop_errexit = native_;

  // Variables.

  /// A local is another variable than the one it hides: `unset` may uncover that one, and programs
  /// get that one's value while the local has none to export.
  const bool locals_are_separate = bash_;
  /// A program gets its own path as `_`.
  const bool exports_program_path = bash_;
  const bool exports_functions = bash_;
  const bool line_number_ignores_assignment = bash_;
  /// Their lists start with `export` and `readonly`, not `declare`; `set` lists no functions.
  const bool lists_variables_as_posix = !native_;

  // Expansion.

  /// Every one does. Otherwise most end only the command that the shell last read.
  const bool expansion_errors_exit = !native_;
  const int expansion_error_status = bash_ ? 1 : 2;
  /// `++`, `**`, commas, bases and elements; and a variable's text is an expression.
  const bool extended_arithmetic = bash_;
  /// A name that is given as text, as to `read`, may be name[subscript].
  const bool names_take_subscripts = bash_;
  /// `$@` and `$*` are lists even where they make one text: without parameters they are unset,
  /// an operator applies to each, ${#@} counts them, and `$@` is joined by spaces.
  const bool parameters_are_a_list = bash_;
  /// `~+`, `~-` and `~N`; the password file stands in for HOME; a final slash of it stays.
  const bool extended_tildes = bash_;
  /// In any argument of the form name=~, whatever the command.
  const bool tildes_follow_equals = native_;

  // Patterns, conditions and printing.

  /// `[^a]`, more classes, and the shell options about patterns. GLOBIGNORE.
  const bool has_bash_patterns = bash_;
  const bool sorts_by_locale = bash_;
  /// bash's directives, escapes and statuses for printf.
  const bool has_bash_printf = bash_;
  /// With xpg_echo, echo takes no options.
  const bool xpg_echo_is_strict = !native_;
  /// cd does not try the path as it was given, once its logical form has failed.
  const bool cd_is_strictly_logical = !native_;

  // Redirections, reading and jobs.
};

inline constexpr Rules posix_rules(syntax::Dialect::posix, true);
inline constexpr Rules bash_rules(syntax::Dialect::bash, false);
inline constexpr Rules bash_posix_mode_rules(syntax::Dialect::bash, true);

}  // namespace spry::state
