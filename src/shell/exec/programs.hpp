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

namespace spry::exec {

class NestedShells;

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
};

/// Finds, starts and waits for programs. Results are left in the state's status.
class Programs {
 public:
  Programs(state::State& state, io::Table& io, Subshells& subshells, NestedShells& nested,
           Arena& arena)
      : state_(state), io_(io), subshells_(subshells), nested_(nested), arena_(arena) {}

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

  /// Call before an in-process utility changes files. May detach.
  void before_effect() { subshells_.before_effect(); }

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

  bool run_in_process(const Program& program, const state::Location& location, bool is_last);
  state::Flow start_shell_or_program(const Program& program, const state::Location& location,
                                     Role role);
  state::Flow try_replacement(const Program& program);
  void change_shell_level(int change);
  state::Flow start(const Program& program, const state::Location& location, Role role);
  Attempt attempt(const Program& program, const char* path, Role role);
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
  void announce_deaths(std::span<const state::Process> processes, const syntax::Node* command);

  state::State& state_;
  io::Table& io_;
  Subshells& subshells_;
  NestedShells& nested_;
  Arena& arena_;
  Buffer found_path_;
  const Program* utility_ = nullptr;  // The one that is running in-process.
  bool utility_is_last_ = false;
};

}  // namespace spry::exec
