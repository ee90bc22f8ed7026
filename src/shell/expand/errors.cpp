// How expansion reports errors, and what each one ends.

#include <algorithm>

#include "shell/expand/expander.hpp"

namespace spry::expand {

bool Expander::warn(io::Pieces pieces) {
  io::report(state_, io_, pieces);
  return true;
}

bool Expander::is_strict() const {
  return state_.options.has(state::Option::errexit) && !state_.is_in_tested_text;
}

bool Expander::object(io::Pieces pieces) { return is_strict() ? reject(pieces) : warn(pieces); }

bool Expander::reject(io::Pieces pieces, Severity severity) {
  return fail(pieces, is_strict() ? Severity::shell : severity);
}

bool Expander::fail(io::Pieces pieces, Severity severity) {
  warn(pieces);
  severity_ = severity;
  return false;
}

bool Expander::fail_line() {
  severity_ = std::max(severity_, Severity::line);
  return false;
}

bool Expander::fail_command() {
  severity_ = Severity::command;
  return false;
}

bool Expander::refuse_readonly(const state::Variable& target) {
  return reject(
      {target.name, state_.rules->bash_messages ? ": readonly variable" : ": is read only"},
      Severity::command);
}

bool Expander::allow_unset(std::string_view name) {
  return !state_.options.has(state::Option::nounset) ||
         fail({name, state_.rules->bash_messages ? ": unbound variable" : ": parameter not set"},
              Severity::shell);
}

state::Flow Expander::failure() {
  const Severity severity = std::exchange(severity_, Severity::shell);
  state_.status = state_.rules->expansion_error_status;
  if (severity != Severity::shell && !state_.rules->expansion_errors_exit)
    return state::Flow::abandon;
  // Only bash has this option, and its -c ends with this status.
  if (state_.options.has(state::Option::command_string) && state_.rules->bash_messages &&
      !state_.is_in_subshell() && !is_strict()) {
    state_.status = state::status_not_found;
  }
  return state::Flow::error;
}

state::Flow Expander::failure_of_builtin() {
  const state::Flow flow = failure_of_command();
  const bool ends = is_strict() && !state_.options.has(state::Option::interactive);
  return flow == state::Flow::error && ends ? state::Flow::exit : flow;
}

state::Flow Expander::failure_of_command() {
  if (severity_ != Severity::command) return failure();
  severity_ = Severity::shell;
  state_.status = 1;
  return state::Flow::next;
}

}  // namespace spry::expand
