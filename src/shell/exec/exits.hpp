#pragma once

#include <cstdint>

#include "shell/exec/parts.hpp"

namespace spry::exec {

struct ExitsUses {
  state::State& state;
  io::Table& io;
  TrapRunner& traps;
};

/// Chooses where bash's trap on EXIT runs, and so which redirections and locals it sees.
///
/// bash jumps out of commands without undoing anything, so as a rule the trap runs on the spot. But
/// an eval, a dot script, a trap, a substitution or -c may undo all that was done inside it. Each
/// function that gives Flow::exit has either run the trap or left it to the outermost such text.
/// In the POSIX dialect none runs it.
class Exits : ExitsUses {
 public:
  explicit Exits(const ExitsUses& uses) : ExitsUses(uses) {}

  [[gnu::cold]] Flow here();
  [[gnu::cold]] Flow by_command();

  /// After a program that bash would have run in the subshell's place.
  Flow without_traps() {
    state.skips_exit_trap = true;
    return Flow::exit;
  }

  /// For `set -e`. After a simple command, the innermost call that has redirections is left first.
  [[gnu::cold]] Flow on_failure(bool is_simple);

  /// For an error that has left a command of a text.
  [[gnu::cold]] Flow on_error_in_text();

  /// For an error of expansion. Gives `failure` unless the trap has run.
  [[gnu::cold]] Flow on_error(Flow failure);

  /// What follows a text, and a function or built-in that has redirections.
  Flow after_text(Flow flow) { return flow == Flow::exit ? reach_end_of_text() : flow; }
  Flow after_redirected_call(Flow flow) { return awaited_ == Place::call ? fail_here() : flow; }

  /// What follows the commands of a subshell.
  void after_subshell(Flow flow) {
    if (flow == Flow::error || flow == Flow::abandon) [[unlikely]]
      leave_enclosing_commands();
  }

  /// What follows a command that has redirections. After `return` they stay for the traps.
  Flow leave(io::RedirectionScope& scope, Flow flow) const {
    if (flow == Flow::return_from_call && state.rules->exit_trap_runs_in_place && has_traps(state))
      scope.leave_to_outer();
    return flow;
  }

 private:
  enum class Place : std::uint8_t { none, call, text, text_without_locals };

  bool has_trap() const;
  void fix_status();
  Flow await(Place place);
  Flow fail_here();
  Flow reach_end_of_text();
  Flow run_without_locals();
  void leave_enclosing_commands();

  Place awaited_ = Place::none;
};

}  // namespace spry::exec
