#include "shell/interactive/session.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <new>

#include "shell/interactive/editor.hpp"
#include "shell/interactive/prompter.hpp"

namespace spry::interactive {
namespace {

using state::Flow;
using state::Option;

/// None in someone else's home, where `sudo -s` would leave a file that they cannot write.
void name_history_file(state::Variables& variables) {
  const std::string home(variables.get("HOME").value_or(""));
  struct stat status {};
  if (!variables.get("HISTFILE") && home.starts_with('/') && stat(home.c_str(), &status) == 0 &&
      status.st_uid == geteuid()) {
    const std::string path = concatenate({home, "/.spry_history"});
    variables.assign(variables["HISTFILE"], std::string_view(path));
  }
}

/// Whether to read on after the input has ended for the `count`th time in a row.
bool refuses_end(exec::Shell& shell, int count) {
  constexpr int most_ends_ignored = 50;  // A terminal that has hung up gives them for ever.
  if (!shell.io.is_terminal(STDIN_FILENO)) return false;
  std::string_view objection;
  if (shell.state.options.has(Option::ignoreeof) && count <= most_ends_ignored) {
    objection = "Use \"exit\" to leave the shell.\n";
  } else if (shell.state.jobs.objects_to_exit()) {
    objection = state::stopped_jobs_warning;
  }
  shell.io.write(STDERR_FILENO, concatenate({"\n", objection}));
  return !objection.empty();
}

std::optional<Flow> run_command(exec::Shell& shell, syntax::Parser& parser, Prompter& prompter) {
  try {
    const std::optional<Flow> flow = shell.scripts.run_next(parser, prompter);
    // The error may be a wait that a signal cut short.
    const Flow after = flow == Flow::error ? shell.traps.run_pending() : Flow::next;
    return after != Flow::next ? after : flow;
  } catch (const std::bad_alloc&) {
    exec::report_out_of_memory(shell.io);
    shell.state.status = state::status_error;
    return Flow::error;
  }
}

void converse(exec::Shell& shell, Prompter& prompter) {
  syntax::Parser parser(prompter, shell.scripts.parser_options(false));
  for (int ends = 0;;) {
    prompter.begin_command();
    const std::optional<Flow> flow = run_command(shell, parser, prompter);
    if (flow == Flow::exit || prompter.ending() == Prompter::Ending::exit) return;
    ends = prompter.ending() == Prompter::Ending::end_of_input ? ends + 1 : 0;
    if (ends > 0 && !refuses_end(shell, ends)) return;
    if (flow == Flow::interrupt && shell.state.status == state::status_signal_base + SIGINT &&
        shell.io.is_terminal(STDERR_FILENO)) {
      shell.io.write(STDERR_FILENO, "\n");  // After the terminal's ^C.
    }
    if (flow == Flow::interrupt) prompter.drop_unread();
    if (flow && flow != Flow::next) parser.recover();
  }
}

}  // namespace

void prepare(exec::Shell& shell) {
  using state::signals::bit;
  state::signals::survive(bit(SIGINT) | bit(SIGQUIT) | bit(SIGTERM));
  state::State& state = shell.state;
  if (!state.options.has(Option::standard_input) || !shell.io.is_terminal(STDIN_FILENO)) return;
  name_history_file(state.variables);
  if (Editor::exists() && !state.options.has(Option::vi) &&
      state.variables.get("TERM").value_or("dumb") != "dumb") {
    state.options.set(Option::emacs, true);
  }
}

void run_session(exec::Shell& shell) {
  state::History history(shell.state);
  shell.state.history = &history;
  Prompter prompter(shell, history);
  converse(shell, prompter);
  shell.exit();
}

}  // namespace spry::interactive
