#include "shell/interactive/prompter.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "shell/interactive/prompt.hpp"
#include "sys/error.hpp"

namespace spry::interactive {
namespace {

using state::Flow;
using state::Option;

constexpr int status_unreadable_input = 128;

/// A program may have left it so, and the next one would take that for an error.
void make_blocking(int descriptor) {
  const int flags = fcntl(descriptor, F_GETFL);
  if (flags >= 0 && (flags & O_NONBLOCK) != 0) fcntl(descriptor, F_SETFL, flags & ~O_NONBLOCK);
}

/// 0 unless it is a terminal.
dev_t terminal_device(io::Table& io, int descriptor) {
  struct stat status {};
  const bool is_known =
      io.is_terminal(descriptor) && fstat(io.kernel_descriptor(descriptor), &status) == 0;
  return is_known ? status.st_rdev : 0;
}

}  // namespace

Prompter::Prompter(exec::Shell& shell, state::History& history) : shell_(shell), history_(history) {
  report_history_error("read", history_.load());
}

void Prompter::begin_command() {
  history_.finish();
  typed_.clear();
  ending_ = Ending::none;
}

std::string_view Prompter::read(bool continuation) {
  if (unread_.empty() && ending_ == Ending::none) {
    Entry entry = ask(continuation);
    switch (entry.kind) {
      case Entry::Kind::line: unread_ = std::move(entry.text); break;
      case Entry::Kind::edit: return edit_with_fc(entry.text);
      case Entry::Kind::end: ending_ = continuation ? Ending::none : Ending::end_of_input; break;
      case Entry::Kind::exit: ending_ = Ending::exit; break;
      case Entry::Kind::interrupt:
        shell_.state.status = state::status_signal_base + SIGINT;
        ending_ = shell_.traps.run_pending() == Flow::exit ? Ending::exit : Ending::interrupt;
        break;
      case Entry::Kind::error:
        io::report(shell_.state, shell_.io, {"cannot read commands: ", entry.text});
        shell_.state.status = status_unreadable_input;
        ending_ = Ending::exit;
        break;
    }
    if (entry.kind == Entry::Kind::end && continuation && shell_.io.is_terminal(STDIN_FILENO)) {
      shell_.io.write(STDERR_FILENO, "\n");
    }
  }
  line_ = unread_.substr(0, unread_.find('\n') + 1);
  unread_.erase(0, line_.size());
  typed_ += line_;
  return line_;
}

/// Gives the parser a command that the history does not see.
std::string_view Prompter::edit_with_fc(std::string_view text) {
  const bool is_blank = text.find_first_not_of(" \t\n") == std::string_view::npos;
  report_history_error("write", history_.add(is_blank ? "#" : text));
  history_.finish();
  return "\\command fc -e \"${VISUAL:-${EDITOR:-vi}}\"\n";
}

bool Prompter::submit(const syntax::Node* command) {
  if (ending_ == Ending::interrupt || ending_ == Ending::exit) return false;
  const bool is_definition =
      command != nullptr && command->kind == syntax::NodeKind::function_definition;
  if (!is_definition || !shell_.state.options.has(Option::nolog)) {
    report_history_error("write", history_.add(typed_));
  }
  return true;
}

Entry Prompter::ask(bool continuation) {
  state::State& state = shell_.state;
  if (!continuation) tell_news();
  const std::string_view setting = state.variables.get(continuation ? "PS2" : "PS1").value_or("");
  const std::string prompt = shell_.substitutions.expand_text(
      continuation ? std::string(setting) : with_history_number(setting, history_.last() + 1));
  make_blocking(shell_.io.kernel_descriptor(STDIN_FILENO));
  Keyboard keyboard(shell_);
  Editor* const line_editor = editor();
  return line_editor != nullptr ? line_editor->read(keyboard, prompt, continuation)
                                : read_unedited(shell_.io, keyboard, prompt);
}

void Prompter::tell_news() {
  state::State& state = shell_.state;
  state.jobs.reap();
  state.jobs.note_prompt();
  std::string news = state.controls_jobs ? state.jobs.take_news() : "";
  for (const std::string& message : mail_.news(state.variables, shell_.io)) {
    news += shell_.substitutions.expand_text(message) + '\n';
  }
  if (!news.empty()) shell_.io.write(STDERR_FILENO, news);
}

/// Null unless lines should be edited. `exec` can move the shell to another terminal, or off it.
Editor* Prompter::editor() {
  io::Table& io = shell_.io;
  if (!shell_.state.options.has_either(Option::vi, Option::emacs)) return nullptr;
  const dev_t device = io.is_terminal(STDERR_FILENO) ? terminal_device(io, STDIN_FILENO) : 0;
  if (device == 0) return nullptr;
  if (std::exchange(edited_device_, device) != device) {
    editor_ = Editor::open(shell_.state, history_, io.kernel_descriptor(STDIN_FILENO),
                           io.kernel_descriptor(STDERR_FILENO));
  }
  return editor_.get();
}

/// A fault that lasts is reported once.
void Prompter::report_history_error(std::string_view act, int error) {
  if (error == 0 || std::exchange(history_error_, error) == error) return;
  const std::string_view reason =
      error == EILSEQ ? "it was saved as UTF-16; save it as UTF-8" : sys::error_text(error);
  io::report(shell_.state, shell_.io,
             {"cannot ", act, " the history file ", history_.file_name(), ": ", reason});
}

}  // namespace spry::interactive
