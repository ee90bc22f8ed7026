#include <sys/auxv.h>
#include <unistd.h>

#include <cerrno>
#include <new>
#include <string>
#include <string_view>

#include "base/stack_guard.hpp"
#include "shell/exec/doctor.hpp"
#include "shell/exec/observers.hpp"
#include "shell/exec/startup.hpp"
#include "shell/exec/with.hpp"
#include "shell/interactive/session.hpp"
#include "shell/profile/commands.hpp"
#include "spawn/adoption.hpp"
#include "sys/error.hpp"
#include "sys/own_program.hpp"
#include "sys/preload.hpp"

namespace spry {
namespace {

using builtins::Arguments;
using state::Flow;

constexpr std::string_view help = R"(usage: spry [OPTIONS] [FILE [ARGUMENT...]]
       spry [OPTIONS] -c COMMANDS [NAME [ARGUMENT...]]
       spry [OPTIONS] -s [ARGUMENT...]
       spry [--profile FILE] --with COMMAND [ARGUMENT...]
       spry --report FILE [--trace OUTPUT] [--top N]
       spry --doctor | --calibrate [--system]

A POSIX shell that starts as few processes as it can.

  -c          run the commands in the first operand
  -s          read commands from standard input
  -i          be interactive
  -l          be a login shell
  -n          check the syntax and run nothing
  -abCefhmpuvx, -o NAME
              turn an option of `set` on; + for - turns it off
  --bash      as the first option: run bash's dialect, as under the name spry-bash
  --profile FILE
              as the first option: record where time and processes go
  --with      run COMMAND so that Spry runs every sh and bash script below it
  --report FILE
              print a profile; --trace also writes it as a Chrome trace
  --doctor    show which shortcuts work here, and why others do not
  --calibrate check utilities of unknown releases, to run them in-process too
  --help      show this text
  --version   show the version

  SPRY_DISABLE=LIST   turn off shortcuts: vfork, subshell, pipeline, utilities,
                      interpreter, nested, all
  SPRY_ADOPT=1        run the scripts that name the system's sh or bash
  SPRY_PROFILE=FILE   append a profile of this shell, and of those below it
  SPRY_VERIFY=FILE    check in-process utilities against the real ones, and log it
  SH_DISABLE_VFORK    while it is set, every child comes from a plain fork

The manual is spry(1).
)";

/// The static flavour cannot edit lines or load a preloaded library, so it lets spry-host take
/// over if that is installed beside it.
[[gnu::cold, gnu::noinline]] void hand_over_to_host([[maybe_unused]] char** argv) {
#ifndef SPRY_HOST_FLAVOUR
  const std::string_view mark = exec::is_adopted_interpreter() ? spawn::interpreter_mark : "";
  execv(concatenate({mark, sys::beside_own_program("spry-host")}).c_str(), argv);
#endif
}

class OwnProcess final : public exec::Surroundings {
 public:
  OwnProcess(exec::Shell& shell, char** argv) : shell_(shell), argv_(argv) {}

  bool settle(bool prompts, const char* profile) override {
    state::State& state = shell_.state;
    if (state.variables.trusts_environment &&
        (prompts || sys::may_watch_files(state.variables.get("LD_PRELOAD").value_or("")) ||
         sys::has_system_preload())) {
      hand_over_to_host(argv_);
    }
    return exec::start_observers(state, shell_.io, profile, state.birth.command_string);
  }

  void become_interactive() override { interactive::prepare(shell_); }
  Flow run_prompt() override { interactive::run_session(shell_); }

 private:
  exec::Shell& shell_;
  char** argv_;
};

int print(exec::Shell& shell, std::string_view text) {
  const int error = shell.io.write(STDOUT_FILENO, text);
  if (error != 0) io::report(shell.state, shell.io, {"write error: ", sys::error_text(error)});
  return error == 0 ? 0 : 1;
}

/// The status of a first option that runs no script. Empty if there is none.
std::optional<int> run_tool(exec::Shell& shell, Arguments words) {
  if (words.empty() || !words[0].starts_with("--")) return std::nullopt;
  if (const auto status = exec::run_with(shell, words)) return status;
  if (words[0] == "--version" && exec::names_bash(shell.state.shell_name)) return std::nullopt;
  if (words[0] == "--help") return print(shell, help);
  if (words[0] == "--version") return print(shell, "spry " SPRY_VERSION "\n");
  if (words[0].starts_with("--report")) return profile::run_report(words);
  return exec::run_checkup(words);
}

void run(exec::Shell& shell, int argc, char** argv) {
  std::vector<std::string_view> words(argv, argv + argc);
  if (words.empty()) words.emplace_back("spry");
  state::State& state = shell.state;
  state.shell_name = words[0];
  state.variables.trusts_environment = getauxval(AT_SECURE) == 0;
  state.variables.import(environ);
  OwnProcess process(shell, argv);
  if (const auto status = run_tool(shell, Arguments(words).subspan(1))) {
    state.status = *status;
  } else {
    exec::run_shell(shell, words, process);
  }
  shell.exit();
}

}  // namespace
}  // namespace spry

int main(int argc, char** argv) {
  spry::guard_stack();
  spry::state::signals::unblock_all();
  spry::exec::Shell shell;
  try {
    spry::run(shell, argc, argv);
  } catch (const std::bad_alloc&) {
    spry::exec::report_out_of_memory(shell.io);
    shell.state.parameters = {};
    shell.state.status = spry::state::status_error;
  }
  shell.exit();
}
