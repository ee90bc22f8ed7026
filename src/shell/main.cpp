#include <unistd.h>

#include <cerrno>
#include <climits>
#include <new>
#include <string>
#include <string_view>

#include "base/stack_guard.hpp"
#include "shell/builtins/invocation.hpp"
#include "shell/exec/observers.hpp"
#include "shell/exec/shell.hpp"
#include "shell/interactive/session.hpp"
#include "shell/profile/commands.hpp"
#include "sys/error.hpp"

namespace spry {
namespace {

using builtins::Arguments;
using state::Flow;
using state::Option;

constexpr std::string_view help = R"(usage: spry [OPTIONS] [FILE [ARGUMENT...]]
       spry [OPTIONS] -c COMMANDS [NAME [ARGUMENT...]]
       spry [OPTIONS] -s [ARGUMENT...]
       spry --report FILE [--trace OUTPUT] [--top N]

A POSIX shell that starts as few processes as it can.

  -c          run the commands in the first operand
  -s          read commands from standard input
  -i          be interactive
  -l          be a login shell
  -n          check the syntax and run nothing
  -abCefhmpuvx, -o NAME
              turn an option of `set` on; + for - turns it off
  --profile FILE
              as the first option: record where time and processes go
  --report FILE
              print a profile; --trace also writes it as a Chrome trace
  --help      show this text
  --version   show the version

  SPRY_DISABLE=LIST   turn off shortcuts: vfork, subshell, pipeline, utilities, all
  SPRY_PROFILE=FILE   append a profile of this shell, and of those below it
  SPRY_VERIFY=FILE    check in-process utilities against the real ones, and log it
  SH_DISABLE_VFORK    while it is set, every child comes from a plain fork

The manual is spry(1).
)";

/// The static flavour cannot edit lines or load a preloaded library, so it lets spry-host take
/// over if that is installed beside it.
[[gnu::cold, gnu::noinline]] void hand_over_to_host([[maybe_unused]] char** argv) {
#ifndef SPRY_HOST_FLAVOUR
  char own_path[PATH_MAX];
  const ssize_t size = readlink("/proc/self/exe", own_path, sizeof own_path);
  if (size <= 0) return;
  const std::string_view path(own_path, static_cast<std::size_t>(size));
  execv(concatenate({path.substr(0, path.rfind('/')), "/spry-host"}).c_str(), argv);
#endif
}

Flow finish_with(exec::Shell& shell, int status) {
  shell.state.status = status;
  return Flow::exit;
}

Flow print(exec::Shell& shell, std::string_view text) {
  const int error = shell.io.write(STDOUT_FILENO, text);
  if (error != 0) io::report(shell.state, shell.io, {"write error: ", sys::error_text(error)});
  return finish_with(shell, error == 0 ? 0 : 1);
}

/// An error ends the file, but not the shell.
Flow read_profile(exec::Shell& shell, const char* path) {
  if (shell.run_file(path) == Flow::exit) return Flow::exit;
  shell.state.variables.close_scope(0);
  return Flow::next;
}

Flow read_profiles(exec::Shell& shell) {
  if (read_profile(shell, "/etc/profile") == Flow::exit) return Flow::exit;
  const auto home = shell.state.variables.get("HOME");
  if (!home || !shell.state.variables.trusts_environment) return Flow::next;
  return read_profile(shell, concatenate({*home, "/.profile"}).c_str());
}

Flow run_script(exec::Shell& shell, std::string_view path, std::string_view own_name) {
  if (const std::optional<Flow> flow = shell.run_file(path.data())) return *flow;
  const int error = errno;
  shell.state.origin = {};
  shell.state.shell_name = own_name;
  io::report(shell.state, shell.io, {"cannot open ", path, ": ", sys::error_text(error)});
  return finish_with(shell, error == ENOENT || error == ENOTDIR ? state::status_not_found
                                                                : state::status_cannot_run);
}

/// Decides where the commands come from, and takes the operands that name it.
/// Returns the command string or the script's path.
std::string_view take_input(exec::Shell& shell, builtins::Invocation& invocation) {
  state::State& state = shell.state;
  Arguments& operands = invocation.operands;
  const auto take = [&] { return std::exchange(operands, operands.subspan(1))[0]; };
  std::string_view input;
  if (invocation.has_command) {
    input = take();
    if (!operands.empty()) state.shell_name = take();
  } else if (operands.empty() || state.options.has(Option::standard_input)) {
    state.options.set(Option::standard_input, true);
    if (shell.io.is_terminal(STDIN_FILENO) && shell.io.is_terminal(STDERR_FILENO)) {
      state.options.set(Option::interactive, true);
    }
  } else {
    input = state.shell_name = take();
  }
  state.parameters = state::Parameters(operands);
  return input;
}

Flow prepare_session(exec::Shell& shell, const builtins::Invocation& invocation, bool is_login) {
  state::State& state = shell.state;
  const bool is_interactive = state.options.has(Option::interactive);
  if (is_interactive) interactive::prepare(shell);
  if (is_interactive && !invocation.monitor_was_given) state.options.set(Option::monitor, true);
  if (state.options.has(Option::monitor)) {
    builtins::Context context = shell.builtin_context("set");
    builtins::apply_monitor_option(context);
  }
  if (is_login && read_profiles(shell) == Flow::exit) return Flow::exit;
  return is_interactive ? interactive::read_env_file(shell) : Flow::next;
}

Flow run(exec::Shell& shell, char** argv, Arguments words) {
  state::State& state = shell.state;
  const std::string_view own_name = state.shell_name;
  if (!words.empty() && words[0] == "--help") return print(shell, help);
  if (!words.empty() && words[0] == "--version") return print(shell, "spry " SPRY_VERSION "\n");
  if (!words.empty() && words[0].starts_with("--report"))
    return finish_with(shell, profile::run_report(words));
  const bool has_flag = !words.empty() && words[0] == "--bash";
  if (has_flag || own_name.ends_with("bash")) {
    state.rules = &state::bash_rules;
    state.options = state::Options::bash_defaults();
    words = words.subspan(has_flag ? 1 : 0);
  }
  const char* profile_option = exec::take_profile_option(words);
  builtins::Context context = shell.builtin_context("");
  auto invocation = builtins::parse_invocation(context, words);
  if (!invocation) return finish_with(shell, state::status_error);
  if (invocation->has_command && invocation->operands.empty()) {
    io::report(state, shell.io, {"-c requires an argument"});
    return finish_with(shell, state::status_error);
  }
  if (!builtins::apply_privileged_option(context)) return finish_with(shell, state::status_error);
  const std::string_view input = take_input(shell, *invocation);
  const bool reads_input = state.options.has(Option::standard_input);
  const bool prompts = reads_input && state.options.has(Option::interactive);
  if (state.variables.trusts_environment &&
      (prompts || !state.variables.get("LD_PRELOAD").value_or("").empty())) {
    hand_over_to_host(argv);
  }
  if (!exec::start_observers(state, shell.io, profile_option, invocation->has_command ? input : ""))
    return finish_with(shell, state::status_error);
  if (prepare_session(shell, *invocation, invocation->is_login || own_name.starts_with('-')) ==
      Flow::exit) {
    return Flow::exit;
  }
  if (!state.options.has(Option::interactive) || invocation->has_command)
    state.origin = state.shell_name;
  if (invocation->has_command) {
    const Flow flow = shell.run_command_string(input);
    if (!reads_input || flow != Flow::next) return flow;
  }
  if (!reads_input) return run_script(shell, input, own_name);
  if (!prompts) return shell.run_standard_input();
  interactive::run_session(shell);
}

}  // namespace
}  // namespace spry

int main(int argc, char** argv) {
  spry::guard_stack();
  spry::state::signals::unblock_all();
  spry::exec::Shell shell;
  try {
    const std::vector<std::string_view> words(argv + (argc > 0 ? 1 : 0), argv + argc);
    shell.state.shell_name = argc > 0 ? argv[0] : "spry";
    shell.start_variables(environ);
    spry::run(shell, argv, words);
    shell.exit();
  } catch (const std::bad_alloc&) {
    shell.report_out_of_memory();
    shell.state.parameters = {};
    shell.state.status = spry::state::status_error;
  }
  shell.exit();
}
