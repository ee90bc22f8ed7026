#include "shell/state/state.hpp"

#include <sys/stat.h>
#include <unistd.h>

namespace spry::state {

void State::take_over_process(std::uint32_t depth) {
  process_depth_ = depth;
  signals::reset_for_subshell();
  jobs.forget_children();
  if (!is_undoable()) directory.make_real();
}

Flow State::follow_job(const Jobs::Outcome& outcome) {
  status = outcome.status;
  // The terminal sent it to the job alone, but the user means the whole command or script.
  if (outcome.was_interrupted && traps.action(SIGINT) == nullptr) kill(getpid(), SIGINT);
  return outcome.abandons_command && history != nullptr ? Flow::interrupt : Flow::next;
}

void State::record_pipeline(std::span<const Process> stages) {
  std::vector<int>& storage = recent_storage().earlier_stages;
  storage.clear();
  for (const Process& stage : stages) storage.push_back(exit_status_of(stage.wait_status));
  recent.last_stage = storage.back();
  recent.earlier_stages = std::span(storage).first(storage.size() - 1);
}

mode_t State::umask() {
  if (!umask_) {
    umask_ = ::umask(0);
    ::umask(*umask_);
  }
  return *umask_;
}

void State::set_umask(mode_t mask) {
  const mode_t previous = ::umask(mask);
  umask_ = mask;
  if (!umask_to_restore_) umask_to_restore_ = previous;
}

Checkpoint::Checkpoint(State& state)
    : state_(state),
      settings_(state),  // NOLINT(cppcoreguidelines-slicing)
      outer_umask_to_restore_(std::exchange(state.umask_to_restore_, std::nullopt)),
      scope_(state.variables.open_scope()),
      variables_mark_(state.variables.enter_subshell()),
      commands_mark_(state.commands.enter_subshell()) {
  ++state.subshell_depth_;
  state.traps.enter_subshell();
  state.command_traps.enter_subshell(state.options);
  state.loops.outside_subshell = state.loops.depth;
  state.controls_jobs = state.has_started_jobs = state.is_exiting = state.skips_exit_trap = false;
  state.status_after_error.reset();
  state.texts = {};
  state.subshell_frame = state.frame;
  state.status_before_trap = -1;
  state.running_traps = 0;
  state.redirected_calls = 0;
}

Checkpoint::~Checkpoint() {
  --state_.subshell_depth_;
  state_.commands.leave_subshell(commands_mark_);
  state_.variables.close_scope(scope_);
  state_.variables.leave_subshell(variables_mark_);
  if (state_.umask_to_restore_) state_.set_umask(*state_.umask_to_restore_);
  state_.umask_to_restore_ = outer_umask_to_restore_;
  static_cast<Settings&>(state_) = std::move(settings_);
}

const char* State::why_shortcuts_are_off() {
  if (traps.action(SIGCHLD) != nullptr) return "a trap on SIGCHLD";
  if (!variables.trusts_environment) return "the shell is set-id";
  return variables.get("SPRY_DISABLE").value_or("").empty() ? "LD_PRELOAD" : "SPRY_DISABLE";
}

}  // namespace spry::state
