// The part of Programs that gives an in-process utility what its own process would have.

#include <sys/wait.h>

#include <algorithm>

#include "base/restore.hpp"
#include "shell/exec/programs.hpp"
#include "shell/exec/subshell_bodies.hpp"
#include "shell/exec/utility_host.hpp"
#include "shell/profile/hooks.hpp"
#include "shell/state/witness.hpp"
#include "shell/utilities/host.hpp"
#include "sys/clock.hpp"

namespace spry::exec {

using state::Flow;
namespace signals = state::signals;

namespace {

std::string_view name_in_entry(std::string_view entry) { return entry.substr(0, entry.find('=')); }

bool export_entry(state::Variables& variables, std::string_view name, std::string_view text) {
  using state::Variable;
  const char* present = variables.exported_text(name);
  if (present != nullptr && text == present) return true;
  if (!is_name(name)) return false;
  Variable& variable = variables.named(name);
  if (variable.has(Variable::array | Variable::nameref | Variable::integer | Variable::any_case |
                   Variable::computed) ||
      !variables.assign(variable, text))
    return false;
  variables.mark_exported(variable);
  return true;
}

/// Makes `wanted` the exported variables, from which utilities and nested shells take their
/// environment. False if they cannot stand for it.
bool export_only(state::State& state, std::span<char* const> wanted) {
  state::Variables& variables = state.variables;
  std::size_t count = 0;
  for (const std::string_view entry : wanted) {
    const std::string_view name = name_in_entry(entry);
    if (name == "_" && state.rules->exports_program_path) continue;
    if (!export_entry(variables, name, entry.substr(name.size() + 1))) return false;
    ++count;
  }
  if (entries_of(variables.environment()).size() == count) return true;
  for (state::Variable* variable : variables.listed_for_export()) {
    const auto names_it = [&](const char* entry) { return name_in_entry(entry) == variable->name; };
    if (variable->is_exported() && std::ranges::none_of(wanted, names_it))
      variables.change_attributes(*variable, 0, state::Variable::exported);
  }
  return entries_of(variables.environment()).size() == count;
}

}  // namespace

std::optional<Flow> Programs::run_in_process(const Program& program,
                                             const state::Location& location, bool is_last) {
  const Level* level = subshells_.innermost();
  const bool is_job = level != nullptr && level->spec().needs_process;
  // Under job control, or on the reading side of `>( )`, a fork would be for nothing.
  const bool needs_real_program =
      state_.controls_jobs ||
      (is_job && (level->spec().placement.group >= 0 || level->spec().input_end != nullptr));
  if (location.path == nullptr || needs_real_program || !state_.shortcuts().utilities)
    return std::nullopt;
  const Restore running(utility_, {&program, utility_.depth + 1, is_last});
  const std::optional<int> status =
      try_utility({program, location, state_, io_, *this, subshells_, is_job});
  if (!status) return std::nullopt;
  state_.status = *status;
  follow_window();
  return utility_.flow;
}

int Programs::end_utility_by(int signal) {
  if (utility_.is_last) {
    if (state_.is_undoable()) subshells_.end_by_signal(signal);
    state_.jobs.release_terminal();
    profile::process_ends();
    signals::die_by(signal);
  }
  const state::Process process{0, signal};
  announce_deaths({&process, 1}, utility_.program->node);
  return state::status_signal_base + signal;
}

state::Process Programs::run_apart(SubshellSpec spec, FunctionRef<void()> work) {
  if (!state_.shortcuts().subshell) spec.fork_reason = shortcut_is_off;
  return bodies_.run(spec, work);
}

int Programs::commit_utility(FunctionRef<int()> work) {
  if (utility_.is_last) return work();
  state::Process process = run_apart({.is_utility = true}, [&] {
    const Restore last(utility_, {utility_.program, utility_.depth, true});
    state_.status = work();
  });
  await({&process, 1}, utility_.program->node);
  return state::exit_status_of(process.wait_status);
}

Flow Programs::become_program(const Program& program, const char* path) {
  const state::Location location{path, 0, false, {}};
  if (!export_only(state_, entries_of(program.environment)))
    return start(program, location, Role::successor);
  if (const std::optional<Flow> flow = run_in_process(program, location, true)) return *flow;
  return start_shell_or_program(program, location, Role::successor);
}

int Programs::run_for_utility(const utilities::Command& command) {
  const ArenaScope temporaries(arena_);
  const Program program{.arguments = command.arguments,
                        .node = utility_.program->node,
                        .unit = utility_.program->unit,
                        .environment = command.environment,
                        .report_failure = &command.report_failure};
  if (command.replaces) {
    utility_.flow = become_program(program, command.path);
    return state::wait_status_for(state_.status);
  }
  const state::Process process = run_apart({.reads_nothing = command.reads_nothing},
                                           [&] { become_program(program, command.path); });
  const int wait_status = process.pid != 0 ? wait_for(process.pid) : process.wait_status;
  subshells_.keep_up();
  return wait_status;
}

/// Does what the shell would do while it waited for a child, too.
void Programs::pass_time(std::int64_t deadline, bool defers_interrupt) {
  constexpr std::int64_t longest_nap_ms = 20;
  signals::InterruptDeferral deferral(defers_interrupt);
  subshells_.before_effect();
  for (;;) {
    subshells_.notice_signals();
    state_.jobs.reap_all();
    const std::int64_t left_ms = (deadline - sys::microseconds_now() + 999) / 1000;
    if (left_ms <= 0) return;
    if (subshells_.is_hurried() && subshells_.patience() < left_ms) subshells_.give_way();
    io_.poll_with_captures({-1, 0, 0}, static_cast<int>(std::min(left_ms, longest_nap_ms)));
    profile::has_waited();
    if (defers_interrupt && state::witness::take_senders(SIGINT)) {
      deferral.note_ending(SIGINT);
      subshells_.end_by_signal(SIGINT);
    }
  }
}

std::optional<int> Programs::sleep_for_utility(std::int64_t microseconds) {
  if (utility_.is_last && (!state_.is_undoable() || subshells_.is_hurried())) return std::nullopt;
  // While it waits, bash outlives a SIGINT that its child does not get.
  const bool defers_interrupt = microseconds > 0 && state_.rules->has_bash_jobs &&
                                (signals::outlived() & signals::bit(SIGINT)) == 0 &&
                                !signals::is_ignored(SIGINT);
  if (defers_interrupt && (subshells_.is_hurried() || !state_.shortcuts().subshell ||
                           !state_.shortcuts().vfork || !state::witness::summon()))
    return std::nullopt;
  const std::int64_t deadline = sys::microseconds_now() + microseconds;
  return commit_utility([&] {
    pass_time(deadline, defers_interrupt);
    return 0;
  });
}

}  // namespace spry::exec
