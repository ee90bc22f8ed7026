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
  /// Unless `set -e` is on already, `!` spares only its own command, and not those inside it.
  const bool negation_tests_only_under_errexit = bash_;
  /// In `( ! commands )` they are not tested at all, and even the status of an error is inverted.
  const bool parentheses_take_negation = bash_;
  /// A pipeline that ends in parentheses fails as they do, and then as a pipeline.
  const bool last_parentheses_fail_too = bash_;
  /// `! break` leaves its loop with status 1.
  const bool negation_inverts_jumps = bash_;
  const bool substitutions_drop_errexit = native_;
  /// `$?` is that of a command substitution as soon as it has ended.
  const bool substitutions_set_status = bash_;
  /// Even `command eval` does not stop an error that ends scripts.
  const bool errors_pass_builtins = bash_;
  /// A command goes on without a prefix that cannot be assigned.
  const bool prefix_errors_are_passed = native_;
  const bool assigns_before_redirecting = bash_;
  /// It runs where `exit` was called, inside the functions and their redirections. So does the trap
  /// on RETURN. See Exits.
  const bool exit_trap_runs_in_place = bash_;
  /// The commands of a tested eval or dot script are not tested. Instead `set -e` and the present
  /// trap on ERR are off while they run.
  const bool tested_text_suspends_errexit = bash_;
  /// The last program of a function that ends a substitution leaves no trap to run.
  const bool final_programs_drop_traps = bash_;
  /// `$(break)` and `break | cat` end their subshells in both; `(break)` has no loop in bash.
  const bool parentheses_hide_loops = bash_;
  /// The action for a signal other than SIGCHLD and SIGWINCH can run again inside itself.
  const bool traps_interrupt_themselves = bash_;
  /// In the action for a signal or EXIT, LINENO starts from 1.
  const bool traps_count_own_lines = bash_;
  /// So a script that `exec` starts has that as `$0`.
  const bool exec_uses_full_path = bash_;
  /// An unset PATH is an empty one, and EXECIGNORE hides programs.
  const bool has_bash_search = bash_;
  const bool hashall_looks_ahead = !bash_;
  const bool aliases_always_expand = !bash_;
  /// command_not_found_handle and FUNCNEST.
  const bool has_call_hooks = bash_;
  /// Words are quoted, each assignment and compound command has a line, PS4 shows the depth, and
  /// BASH_XTRACEFD names the file.
  const bool traces_in_detail = bash_;
  const bool verbose_shows_evals = bash_;
  /// BASH_ENV, .bash_profile and .bashrc, rather than ENV and .profile.
  const bool reads_bash_files = native_;
  /// --norc and the like, -O, SHELLOPTS and BASHOPTS.
  const bool takes_long_options = bash_;
  /// ERR, DEBUG and RETURN, and `trap -l`.
  const bool has_command_traps = bash_;
  const bool traps_are_listed_with_sig = native_;
  /// A script named to the shell is also sought along PATH.
  const bool searches_for_script = bash_;
  /// The status of a -c string that a parameter's error ends.
  const int command_string_error_status = bash_ ? 127 : 2;

  // Variables.

  /// A local is another variable than the one it hides: `unset` may uncover that one, and programs
  /// get that one's value while the local has none to export.
  const bool locals_are_separate = bash_;
  /// A program gets its own path as `_`.
  const bool exports_program_path = bash_;
  /// BASH_VERSION, RANDOM, FUNCNAME and the rest; and `set` lists arrays.
  const bool has_special_variables = bash_;
  const bool exports_functions = bash_;
  /// The file of a function from -c is "environment", and of one from standard input "main".
  const bool names_fileless_functions = bash_;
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
  /// CR, VT and FF in IFS are white space.
  const bool knows_rare_spaces = bash_;
  /// `~+`, `~-` and `~N`; the password file stands in for HOME; a final slash of it stays.
  const bool extended_tildes = bash_;
  /// In any argument of the form name=~, whatever the command.
  const bool tildes_follow_equals = native_;

  // Patterns, conditions and printing.

  /// `[^a]`, more classes, and the shell options about patterns. GLOBIGNORE.
  const bool has_bash_patterns = bash_;
  /// Pathnames are matched once all of a command's substitutions have run.
  const bool matches_paths_last = bash_;
  const bool sorts_by_locale = bash_;
  const bool printf_has_long_reals = native_;
  /// With xpg_echo, echo takes no options.
  const bool xpg_echo_is_strict = !native_;
  /// cd does not try the path as it was given, once its logical form has failed.
  const bool cd_is_strictly_logical = !native_;

  // Redirections, reading and jobs.

  /// A redirection's word is split and globbed, and must give one field.
  const bool redirections_are_split = native_;
  /// `>&file`, /dev/tcp and /dev/udp. Errors in a program's redirections only fail that command.
  const bool extended_redirections = bash_;
  /// `$(<file)`.
  const bool substitutes_files = bash_;
  const bool substitutions_warn_of_nuls = bash_;
  /// `set -e` is ignored inside the jobs and substitutions of a tested command.
  const bool subshells_inherit_testing = bash_;
  /// A stage or job runs its EXIT trap only if it is a simple command, `( )` or `{ }`.
  const bool compound_stages_skip_exit_trap = bash_;
  /// A job in a pipeline, or after a compound command whose input is redirected, keeps its input.
  /// The redirections of a whole stage or job are never undone.
  const bool jobs_keep_redirected_input = bash_;
  /// How jobs are numbered, named and listed, and which deaths are announced.
  const bool has_bash_jobs = bash_;
  /// Under -c, jobs that have ended leave the list after each foreground process.
  const bool command_strings_drop_jobs = native_;
  /// While there are too many processes, the shell waits a while for room.
  const bool retries_forks = bash_;
  /// A job's status can be waited for again.
  const bool keeps_waited_statuses = native_;
  /// Any trapped signal ends `read` and `wait`. Otherwise the trap runs and `read` goes on, and
  /// `wait` does not end for SIGCHLD.
  const bool traps_interrupt_read = !native_;
  /// The unit of `ulimit -c` and `-f`.
  const unsigned limit_block_size = native_ ? 1024 : 512;
  const unsigned digits_of_times = bash_ ? 3 : 6;
};

inline constexpr Rules posix_rules(syntax::Dialect::posix, true);
inline constexpr Rules bash_rules(syntax::Dialect::bash, false);
inline constexpr Rules bash_posix_mode_rules(syntax::Dialect::bash, true);

}  // namespace spry::state
