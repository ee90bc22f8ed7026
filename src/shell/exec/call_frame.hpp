#pragma once

#include "shell/exec/parts.hpp"
#include "shell/profile/hooks.hpp"

namespace spry::exec {

/// A running function: all that a call gives a new value, and puts back when it ends.
class CallFrame {
 public:
  /// `arguments` start with the function's name, and outlive the call.
  CallFrame(state::State& state, syntax::Unit*& current_unit, const state::Command& command,
            Arguments arguments)
      : state_(state),
        current_unit_(current_unit),
        function_(command.function()),
        frame_{state::Frame::Kind::function, state.line,           arguments[0],
               function_.unit->origin,       arguments.subspan(1), state.frame},
        parameters_(std::exchange(state.parameters, state::Parameters(frame_.arguments))),
        loops_(std::exchange(state.loops, {})),
        options_to_restore_(std::exchange(state.options_to_restore, std::nullopt)),
        origin_(std::exchange(state.origin, frame_.file)),
        unit_(std::exchange(current_unit, function_.unit.get())),
        profiled_(std::exchange(profile::function, &command.name)),
        was_in_function_(std::exchange(state.in_function, true)),
        scope_(state.variables.open_scope()),
        callers_scope_(state.variables.enter_function()) {
    state.frame = &frame_;
    ++state.call_depth;
  }
  CallFrame(const CallFrame&) = delete;
  CallFrame& operator=(const CallFrame&) = delete;

  ~CallFrame() {
    state_.variables.close_scope(scope_);  // First, since a local OPTIND bears on the parameters.
    state_.variables.leave_function(callers_scope_);
    if (state_.options_to_restore) [[unlikely]]
      state_.restore_options(*state_.options_to_restore);
    state_.recent.outlive(function_.unit);
    --state_.call_depth;
    state_.frame = frame_.caller;
    state_.line = frame_.call_line;
    state_.in_function = was_in_function_;
    profile::function = profiled_;
    current_unit_ = unit_;
    state_.origin = origin_;
    state_.options_to_restore = options_to_restore_;
    state_.loops = loops_;
    state_.parameters = std::move(parameters_);
  }

  const state::Function& function() const { return function_; }

  /// Leaves the local variables as they are, for the EXIT trap.
  void keep_locals() { scope_ = SIZE_MAX; }

 private:
  state::State& state_;
  syntax::Unit*& current_unit_;
  const state::Function function_;  // A copy, since it may redefine itself.
  const state::Frame frame_;

  // The caller's.
  state::Parameters parameters_;
  state::Loops loops_;
  std::optional<state::Options> options_to_restore_;
  std::string_view origin_;
  syntax::Unit* unit_;
  const std::string_view* profiled_;
  bool was_in_function_;
  std::size_t scope_;
  std::size_t callers_scope_;
};

}  // namespace spry::exec
