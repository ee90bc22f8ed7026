#pragma once

#include <span>
#include <string_view>

#include "base/arena.hpp"
#include "base/buffer.hpp"
#include "shell/exec/subshells.hpp"
#include "shell/io/table.hpp"
#include "shell/state/relay.hpp"
#include "shell/state/search.hpp"
#include "shell/state/state.hpp"
#include "spawn/engine.hpp"

namespace spry::utilities {
struct Command;
}

namespace spry::exec {

class NestedShells;
class SubshellBodies;

/// Whether it names one of the ways to find a subshell's pid, as in `sh -c 'echo $PPID'`.
bool asks_for_parent(std::string_view text);

/// A command that is neither a function nor a built-in.
struct Program {
  std::span<const std::string_view> arguments;
  state::Command* command = nullptr;  // Null if the name has not been looked up.
  state::SearchPath path = state::SearchPath::variable;
  const syntax::Node* node = nullptr;  // With its unit, in case it becomes a stopped job.
  syntax::Unit* unit = nullptr;
  std::optional<std::string_view> own_name = {};  // Its argv[0], if not the first argument.
  bool has_no_environment = false;
  // These two are for a program that a utility starts.
  char* const* environment = nullptr;
  const FunctionRef<int(int)>* report_failure = nullptr;
};

/// Finds, starts and waits for programs. Results are left in the state's status.
class Programs {
 public:
  Programs(state::State& state, io::Table& io, Subshells& subshells, SubshellBodies& bodies,
           NestedShells& nested, Arena& arena)
      : state_(state),
        io_(io),
        subshells_(subshells),
        bodies_(bodies),
        nested_(nested),
        arena_(arena) {}

  /// If `is_last`, the program may take the place of the shell, or of an in-process subshell,
  /// which then gets Flow::exit.
  state::Flow run(const Program& program, bool is_last);

  /// Runs the real program and waits for it. Returns its status.
  int run_as_child(const Program& program, const state::Location& location) {
    start(program, location, Role::child);
    return state_.status;
  }

  /// For an in-process utility that `signal` would have killed. Says so and gives its status, or
  /// ends the shell or subshell whose place the real program would have taken.
  int end_utility_by(int signal);

  // What utilities::Host has under these names, for the utility that is running.
  int commit_utility(FunctionRef<int()> work);
  int run_for_utility(const utilities::Command& command);
  std::optional<int> sleep_for_utility(std::int64_t microseconds);

  /// How many utilities are running, each started by the one before.
  int utility_depth() const { return utility_.depth; }

  /// For `exec`.
  state::Flow replace_shell(const Program& program);

  /// Waits for a foreground pipeline.
  state::Flow finish(const state::Launch& launch);

  /// Waits for those that have a pid, fills in their statuses, and reports deaths by signal.
  void await(std::span<state::Process> processes, const syntax::Node* command = nullptr);

  /// The same for a command substitution, of whose death bash says nothing.
  void await_substitution(state::Process& process);

 private:
  enum class Role : std::uint8_t { child, successor, replacement };

  struct Attempt {
    spawn::Failure failure;
    state::Process process = {};  // It has no pid if it has been waited for.
  };

  /// The one that is running in-process.
  struct RunningUtility {
    const Program* program = nullptr;
    int depth = 0;
    bool is_last = false;
    state::Flow flow = state::Flow::next;  // Of the program that has taken its place.
  };

  // program_utilities.cpp
  std::optional<state::Flow> run_in_process(const Program& program, const state::Location& location,
                                            bool is_last);
  state::Process run_apart(SubshellSpec spec, FunctionRef<void()> work);
  state::Flow become_program(const Program& program, const char* path);
  void pass_time(std::int64_t deadline, bool defers_interrupt);

  state::Flow start_shell_or_program(const Program& program, const state::Location& location,
                                     Role role);
  state::Flow try_replacement(const Program& program);
  void change_shell_level(int change);
  state::Flow start(const Program& program, const state::Location& location, Role role);
  Attempt attempt(const Program& program, const char* path, Role role);
  void become_parent(Role role, const char* reason);
  void prepare_subshells(const Program& program, Role role, state::relay::Line& line);
  spawn::Plan plan_for(const Program& program, const char* path, Role role);
  Attempt carry_out(const spawn::Plan& plan, Role role, state::relay::Line& line);
  Attempt start_and_wait(spawn::Plan plan);
  io::Channel* capture_to_read_at_once();
  Attempt start_and_capture(const spawn::Plan& plan, io::Channel& capture);
  [[gnu::cold, gnu::noinline]] Attempt start_as_script(spawn::Plan plan, std::size_t argument_count,
                                                       Role role, state::relay::Line& line);
  int wait_for(pid_t child);
  int wait_while_draining(pid_t child);
  std::optional<int> wait_briefly(pid_t child);
  int wait_in_stage(pid_t child, state::relay::Line& line);
  int give_up_after_signal(pid_t child);
  void collect(std::span<state::Process> processes);
  void follow_window() {
    if (may_have_window_ && state_.options.has(state::Shopt::checkwinsize)) measure_window();
  }
  void measure_window();
  void announce_deaths(std::span<const state::Process> processes, const syntax::Node* command);

  state::State& state_;
  io::Table& io_;
  Subshells& subshells_;
  SubshellBodies& bodies_;
  NestedShells& nested_;
  Arena& arena_;
  Buffer found_path_;
  RunningUtility utility_;
  bool may_have_window_ = true;  // Asking again would cost every command a system call.
};

}  // namespace spry::exec
