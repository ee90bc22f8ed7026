#include "shell/exec/startup.hpp"

#include <sys/auxv.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <cerrno>

#include "shell/builtins/invocation.hpp"
#include "shell/builtins/script_search.hpp"
#include "shell/builtins/special_variables.hpp"
#include "shell/exec/first_variables.hpp"
#include "shell/exec/observers.hpp"
#include "shell/exec/startup_files.hpp"
#include "spawn/adoption.hpp"
#include "sys/error.hpp"

namespace spry::exec {

using state::Option;

namespace {

Flow finish_with(Shell& shell, int status) {
  shell.state.status = status;
  return Flow::exit;
}

Flow run_script(Shell& shell, std::string_view path, std::string_view own_name) {
  if (const std::optional<Flow> flow = shell.scripts.run_script(path.data())) return *flow;
  const int error = errno;
  if (error == ENOENT && shell.state.rules->searches_for_script) {
    const std::string found = builtins::find_script(shell.state, shell.io, path);
    if (const auto flow = found.empty() ? std::nullopt : shell.scripts.run_script(found.c_str()))
      return *flow;
  }
  shell.state.origin = {};
  shell.state.shell_name = own_name;
  io::report(
      shell.state, shell.io,
      {shell.state.rules->bash_messages ? "" : "cannot open ", path, ": ", sys::error_text(error)});
  return finish_with(shell, error == ENOENT || error == ENOTDIR ? state::status_not_found
                                                                : state::status_cannot_run);
}

/// Decides where the commands come from, and takes the operands that name it.
/// Returns the command string or the script's path.
std::string_view take_input(Shell& shell, builtins::Invocation& invocation) {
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

Flow prepare_session(Shell& shell, const builtins::Invocation& invocation,
                     Surroundings& surroundings) {
  state::State& state = shell.state;
  const bool is_interactive = state.options.has(Option::interactive);
  if (is_interactive) {
    state.options.set(state::Shopt::expand_aliases, true);
    surroundings.become_interactive();
  }
  if (is_interactive && !invocation.monitor_was_given) state.options.set(Option::monitor, true);
  if (state.options.has(Option::monitor)) {
    builtins::Context context = shell.host.context("set");
    builtins::apply_monitor_option(context);
  }
  return read_startup_files(shell, invocation);
}

bool stands_in_for_sh(state::State& state, std::string_view own_name) {
  return spawn::last_name(own_name) == "sh" && state.variables.trusts_environment &&
         state.variables.get("SPRY_ADOPT") == "1";
}

/// Where the system's sh is bash, the scripts that Spry adopts from it may use what bash has.
bool system_sh_is_bash() {
  struct stat status {};
  return stat("/bin/sh", &status) == 0 && spawn::is_system_bash(status);
}

void choose_dialect(state::State& state, std::string_view own_name, Arguments& words) {
  const bool has_flag = !words.empty() && words[0] == "--bash";
  if (has_flag) words = words.subspan(1);
  const bool is_named = has_flag || names_bash(own_name);
  if (!is_named && !stands_in_for_sh(state, own_name)) return;
  if (!is_named && state.variables.get("SPRY_SH_LACKS") == "LINENO") {
    state.variables.unset(state.variables["LINENO"]);
    return;
  }
  if (!is_named && !system_sh_is_bash()) return;
  state.rules = &state::bash_rules;
  state.options = state::Options::bash_defaults();
  if (!is_named) builtins::set_option(state, Option::posix, true);
}

/// Gives the process the name that it would have had, by which `pidof` and `killall` find it.
void name_adopted_process(state::State& state, std::string_view own_name) {
  if (state.shell_depth > 0 || state.variables.get("SPRY_ADOPT") != "1") return;
  const bool is_interpreter = is_adopted_interpreter();
  const std::string_view name = spawn::last_name(is_interpreter ? state.shell_name : own_name);
  if (is_interpreter || name == "sh" || name == "bash") prctl(PR_SET_NAME, name.data());
}

/// Empty, after a report, if the arguments are wrong.
std::optional<builtins::Invocation> apply_arguments(Shell& shell, Arguments words) {
  builtins::Context context = shell.host.context("");
  const auto invocation = builtins::parse_invocation(context, words);
  if (!invocation) return std::nullopt;
  if (invocation->has_command && invocation->operands.empty()) {
    io::report(shell.state, shell.io, {"-c requires an argument"});
    return std::nullopt;
  }
  return builtins::apply_privileged_option(context) ? invocation : std::nullopt;
}

Flow start_and_run(Shell& shell, Arguments argv, Surroundings& surroundings) {
  state::State& state = shell.state;
  const std::string_view own_name = state.shell_name = argv[0];
  Arguments words = argv.subspan(1);
  const char* profile = take_profile_option(words);
  choose_dialect(state, own_name, words);
  if (profile == nullptr) profile = take_profile_option(words);
  set_first_variables(state, shell.io);
  auto invocation = apply_arguments(shell, words);
  if (!invocation) return finish_with(shell, state::status_error);
  if (invocation->has_answered) return finish_with(shell, 0);
  invocation->is_login |= own_name.starts_with('-');
  state.options.set(state::Shopt::login_shell, invocation->is_login);
  state.options.set(Option::command_string, invocation->has_command);
  const std::string_view input = take_input(shell, *invocation);
  if (invocation->has_command) state.birth.command_string = input;
  if (state.rules->has_special_variables) {
    builtins::Context context = shell.host.context("");
    builtins::start_bash_variables(context, own_name);
  }
  const bool reads_input = state.options.has(Option::standard_input);
  const bool prompts = reads_input && state.options.has(Option::interactive);
  if (!surroundings.settle(prompts, profile)) return finish_with(shell, state::status_error);
  name_adopted_process(state, own_name);
  if (prepare_session(shell, *invocation, surroundings) == Flow::exit) return Flow::exit;
  if (!state.options.has(Option::interactive) || invocation->has_command)
    state.origin = state.shell_name;
  if (invocation->has_command) {
    const Flow flow = shell.scripts.run_command_string(input);
    if (!reads_input || flow != Flow::next) return flow;
  }
  if (!reads_input) return run_script(shell, input, own_name);
  return prompts ? surroundings.run_prompt() : shell.scripts.run_standard_input();
}

}  // namespace

void run_shell(Shell& shell, Arguments argv, Surroundings& surroundings) {
  start_and_run(shell, argv, surroundings);
}

bool is_adopted_interpreter() {
  const auto* path = reinterpret_cast<const char*>(getauxval(AT_EXECFN));
  return path != nullptr && std::string_view(path).starts_with(spawn::interpreter_mark);
}

bool names_bash(std::string_view own_name) {
  if (!own_name.ends_with("bash")) return false;
  own_name.remove_prefix(own_name.rfind('/') + 1);
  return own_name == "bash" || own_name == "spry-bash" || own_name == "-bash" ||
         own_name == "-spry-bash";
}

}  // namespace spry::exec
