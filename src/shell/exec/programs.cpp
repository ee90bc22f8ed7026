#include "shell/exec/programs.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "base/restore.hpp"
#include "shell/exec/nested_shells.hpp"
#include "shell/exec/start_errors.hpp"
#include "shell/exec/utility_host.hpp"
#include "shell/exec/with.hpp"
#include "shell/profile/hooks.hpp"
#include "spawn/adoption.hpp"
#include "spawn/foreground.hpp"
#include "sys/own_program.hpp"

namespace spry::exec {

using state::Flow;
namespace signals = state::signals;

namespace {

bool has_moved(spawn::Failure failure) {
  return failure.step == spawn::Step::exec &&
         (failure.error == ENOENT || failure.error == ENOTDIR || failure.error == EACCES);
}

bool lists_processes(std::string_view path) {
  const std::string_view name = spawn::last_name(path);
  return name == "ps" || name == "pgrep" || name == "pidof" || name == "pkill" || name == "killall";
}

char* as_argument(const char* text) {
  return const_cast<char*>(text);  // NOLINT(cppcoreguidelines-pro-type-const-cast): execve's type.
}

}  // namespace

bool asks_for_parent(std::string_view text) {
  const auto has = [&](std::string_view word) { return text.find(word) != std::string_view::npos; };
  return has("PPID") || has("getppid") || has("/proc/self/stat");
}

Flow Programs::run(const Program& program, bool is_last) {
  if (is_last && state_.rules->has_special_variables && !state_.is_in_subshell() &&
      program.node->as<syntax::Simple>().redirections == nullptr)
    change_shell_level(-1);
  state::Location location = state::locate(state_, program.arguments[0], program.path, found_path_);
  if (const std::optional<Flow> flow = run_in_process(program, location, is_last)) return *flow;
  return start_shell_or_program(program, location,
                                is_last && !state_.controls_jobs ? Role::successor : Role::child);
}

Flow Programs::start_shell_or_program(const Program& program, const state::Location& location,
                                      Role role) {
  std::optional<ShellCall> call =
      nested_.recognize(program.arguments, location, program.own_name.has_value());
  if (!call) return start(program, location, role);
  // A script's interpreter, which has more arguments, keeps its own name.
  if (program.own_name && call->argv.size() == program.arguments.size())
    call = nested_.renamed(*call, *program.own_name);
  if (!state_.is_undoable()) subshells_.entitle_process();
  if (state_.is_undoable() && nested_.may_ask_for_parent(*call)) {
    become_parent(role, "a script may ask for its parent");
  } else if (!program.has_no_environment) {
    if (const std::optional<Flow> flow = nested_.run(*call, role != Role::child, program.node))
      return *flow;
  }
  if (!call->is_adopted) return start(program, location, role);
  Program adopted = program;
  adopted.arguments = call->argv;
  adopted.command = nullptr;
  adopted.own_name.reset();
  const std::string path =
      concatenate({call->script.empty() ? "" : spawn::interpreter_mark, nested_.own_path()});
  return start(adopted, {path.c_str(), 0, false, {}}, role);
}

void Programs::become_parent(Role role, const char* reason) {
  role == Role::child ? subshells_.detach_innermost(reason) : subshells_.detach_enclosing(reason);
  subshells_.entitle_process();
}

/// Makes sure that the program's parent will be the process that a script would expect.
/// Opens `line` if a stage is to wait for the program without having forked.
void Programs::prepare_subshells(const Program& program, Role role, state::relay::Line& line) {
  if (subshells_.is_in_nested_shell() && lists_processes(program.arguments[0]))
    subshells_.shell_pid("a program lists processes");
  // Computing it detaches, which would be too late once the plan is being made.
  if (state_.is_undoable() && state_.rules->has_special_variables)
    state_.variables.exported_text("BASHPID");
  if (state_.subshell_depth() > 0 && ((role == Role::replacement && state_.is_undoable()) ||
                                      std::ranges::any_of(program.arguments, asks_for_parent))) {
    become_parent(role, "a program may ask for its parent");
  }
  if (role == Role::child && subshells_.patience_for_child() > 0) {
    subshells_.before_effect();
    subshells_.notice_signals();
    if (subshells_.patience_for_child() > 0 && line.open()) return;
  }
  subshells_.before_child(role == Role::child ? nullptr : subshells_.innermost());
}

spawn::Plan Programs::plan_for(const Program& program, const char* path, Role role) {
  const io::NoDetach no_detach;  // The table's moves are those of this process.
  char** argv = arena_.allocate_array<char*>(program.arguments.size() + 1);
  *std::ranges::transform(program.arguments, argv, [](auto word) {
     return as_argument(word.data());
   }).out = nullptr;
  if (program.own_name) argv[0] = as_argument(program.own_name->data());
  char* const* given = program.environment;
  if (program.has_no_environment) given = argv + program.arguments.size();
  spawn::Plan plan{.path = path,
                   .argv = argv,
                   .envp = given != nullptr ? given : state_.variables.environment_for(path),
                   .moves = io_.moves(),
                   .directory = state_.directory.handle(),
                   .ignored_signals = signals::ignored_only_in_children(),
                   .use_fork = !state_.variables.shortcuts().vfork,
                   .caught_signals = signals::with_handlers()};
  // What ldd lists gets copied into images and packages.
  if (state_.variables.exported_text("LD_TRACE_LOADED_OBJECTS") != nullptr)
    plan.envp = without_own_library(plan.envp, arena_);
  Placement placement;
  if (role == Role::child) {
    if (state_.controls_jobs) placement = {0, state_.jobs.lend_terminal()};
  } else if (const Level* level = subshells_.innermost()) {
    placement = level->spec().placement;
  }
  plan.process_group = placement.group;
  plan.terminal = placement.terminal;
  if (placement.group >= 0 || (role != Role::child && state_.subshell_depth() == 0))
    plan.default_signals = signals::muted();
  if (placement.ignores_interrupts)
    plan.ignored_signals |= signals::bit(SIGINT) | signals::bit(SIGQUIT);
  return plan;
}

Programs::Attempt Programs::carry_out(const spawn::Plan& plan, Role role,
                                      state::relay::Line& line) {
  if (role != Role::child && !state_.is_undoable()) {
    state_.jobs.release_terminal();
    return {spawn::exec_in_place(plan)};
  }
  state_.jobs.reserve_child();
  if (role == Role::child && !state_.controls_jobs && !line) return start_and_wait(plan);
  if (io::Channel* capture = role == Role::successor ? capture_to_read_at_once() : nullptr) {
    return start_and_capture(plan, *capture);
  }
  const spawn::Started started = spawn::start(plan);
  if (!started.failure) state_.jobs.expect(started.pid);
  profile::spawned(started.pid);
  if (line && !started.failure) return {{}, {0, wait_in_stage(started.pid, line)}};
  return {started.failure, {started.pid}};
}

[[gnu::noinline]] Programs::Attempt Programs::start_and_wait(spawn::Plan plan) {
  signals::InterruptDeferral deferral(state_.rules->has_bash_jobs);
  plan.caught_signals = signals::with_handlers();
  spawn::Foreground child(plan);
  profile::spawned(child.pid());
  if (child.pid() < 0) return {child.finish()};
  state_.jobs.expect(child.pid());
  const int wait_status = wait_for(child.pid());
  deferral.note_ending(wait_status);
  return {child.finish(), {0, wait_status}};
}

/// The innermost subshell's capture, if it has opened nothing else that must be closed first.
io::Channel* Programs::capture_to_read_at_once() {
  const SubshellSpec& spec = subshells_.innermost()->spec();
  const bool is_substitution = spec.output != nullptr && !spec.is_hurried;
  return is_substitution && io_.has_opened_only(*spec.output) ? spec.output : nullptr;
}

/// Reading while the plan is still alive saves the wake-up at the exec.
[[gnu::noinline]] Programs::Attempt Programs::start_and_capture(const spawn::Plan& plan,
                                                                io::Channel& capture) {
  spawn::Foreground child(plan);
  profile::spawned(child.pid());
  if (child.pid() < 0) return {child.finish()};
  state_.jobs.expect(child.pid());
  io_.close_write_end(capture);
  const Restore successor(subshells_.innermost()->successor, child.pid());
  capture.finish();
  const spawn::Failure failure = child.finish();
  if (failure) state_.jobs.collect(child.pid(), true);
  return {failure, {child.pid()}};
}

/// Runs a file that has no #! line in a new shell.
Programs::Attempt Programs::start_as_script(spawn::Plan plan, std::size_t argument_count, Role role,
                                            state::relay::Line& line) {
  char** argv = arena_.allocate_array<char*>(argument_count + 3);
  argv[0] = as_argument(name_for_own_dialect(state_));
  argv[1] = as_argument("--");
  argv[2] = as_argument(plan.path);
  std::copy_n(plan.argv + 1, argument_count, argv + 3);
  plan.argv = argv;
  // A failed attempt may have closed the pipe that it made for a capture.
  const auto try_again = [&]() -> Attempt {
    if (const int error = io_.prepare_spawn(false)) return {{spawn::Step::descriptors, error}};
    plan.moves = io_.moves();
    return carry_out(plan, role, line);
  };
  const std::string own_path = sys::own_program();
  plan.path = own_path.c_str();
  if (!own_path.empty()) {
    const Attempt attempt = try_again();
    if (!has_moved(attempt.failure)) return attempt;
  }
  plan.path = "/bin/sh";
  return try_again();
}

Programs::Attempt Programs::attempt(const Program& program, const char* path, Role role) {
  state::relay::Line line;
  prepare_subshells(program, role, line);
  const Level* replaced = role == Role::child ? nullptr : subshells_.innermost();
  if (const int error = io_.prepare_spawn(replaced != nullptr && replaced->spec().is_hurried))
    return {{spawn::Step::descriptors, error}};
  // Writing what the stage had held back may have made it fork after all.
  if (!subshells_.is_hurried()) line = {};
  const spawn::Plan plan = plan_for(program, path, role);
  if (profile::recorder != nullptr) {
    announce_program(program, state_, role != Role::child && !state_.is_undoable());
  }
  Attempt first = carry_out(plan, role, line);
  for (int tries = 1; first.failure.step == spawn::Step::create &&
                      state_.jobs.await_room(first.failure.error, tries);
       ++tries)
    first = carry_out(plan, role, line);
  if (first.failure.error != ENOEXEC || !is_text_file(path, state_)) return first;
  return start_as_script(plan, program.arguments.size(), role, line);
}

Flow Programs::start(const Program& program, const state::Location& location, Role role) {
  const std::string_view name = program.arguments[0];
  auto [failure, process] = location.path != nullptr ? attempt(program, location.path, role)
                                                     : Attempt{{spawn::Step::exec, location.error}};
  if (failure) {
    // A child that fails after taking the terminal must not keep it.
    if (state_.controls_jobs) state_.jobs.regain_terminal();
    if (location.was_remembered && has_moved(failure)) {
      state_.commands.forget(state_.commands.named(name));
      return start(program, state::locate(state_, name, program.path, found_path_), role);
    }
    state_.status = program.report_failure != nullptr
                        ? (*program.report_failure)(failure.error)
                        : report_start_failure(name, location.path, failure, state_, io_);
    return Flow::next;
  }
  if (role != Role::child) {
    subshells_.innermost()->successor = process.pid;
    return Flow::exit;
  }
  const pid_t group = state_.controls_jobs ? process.pid : 0;
  return finish({{&process, 1}, program.node, Ref(program.unit), group, false});
}

}  // namespace spry::exec
