#include "shell/exec/substitutions.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "base/restore.hpp"
#include "shell/exec/home.hpp"
#include "shell/exec/programs.hpp"
#include "shell/exec/prompt_escapes.hpp"
#include "shell/exec/redirections.hpp"
#include "shell/exec/scripts.hpp"
#include "shell/exec/subshell_bodies.hpp"
#include "shell/exec/traps.hpp"
#include "sys/error.hpp"

namespace spry::exec {

namespace {

/// The one redirection of `$(<file)`; null for any other command.
const syntax::Redirection* lone_input(const syntax::Node& commands) {
  if (commands.kind == syntax::NodeKind::substituting)
    return lone_input(*commands.as<syntax::Wrapper>().body);
  if (commands.kind != syntax::NodeKind::simple) return nullptr;
  const auto& simple = commands.as<syntax::Simple>();
  const syntax::Redirection* only = simple.redirections;
  const bool is_lone = simple.words.empty() && simple.assignments.empty() && only != nullptr &&
                       only->next == nullptr && only->kind == syntax::RedirectionKind::read &&
                       only->descriptor == STDIN_FILENO && only->variable == nullptr;
  return is_lone ? only : nullptr;
}

}  // namespace

/// Without NULs and final newlines.
std::string_view Substitutions::keep_as_text(Buffer& bytes) {
  std::string_view text = bytes.view();
  if (text.find('\0') != std::string_view::npos) {
    text = {bytes.data(), std::remove(bytes.data(), bytes.data() + bytes.size(), '\0')};
    if (state.rules->substitutions_warn_of_nuls)
      io::report(state, io, {"warning: command substitution: ignored null byte in input"});
  }
  while (text.ends_with('\n')) text.remove_suffix(1);
  return arena.copy(text);
}

bool Substitutions::substitute_file(const syntax::Redirection& redirection,
                                    std::string_view& output) {
  Buffer bytes;
  int error = 0;
  {
    const io::LoanScope loans(io);
    const io::RedirectionScope scope(io);
    const Redirecting result = Redirector({state, io, arena, expander}).apply(&redirection);
    take_status(result == Redirecting::done ? 0 : 1);
    if (result != Redirecting::done) return result == Redirecting::failed;
    error = io.read_to_end(*io.stream(STDIN_FILENO), bytes);
  }
  output = keep_as_text(bytes);
  // bash takes a folder for an empty file.
  return error == 0 || error == EISDIR ||
         expander.fail({redirection.target.source(), ": ", sys::error_text(error)});
}

bool Substitutions::substitute(const syntax::Node* commands, std::string_view& output) {
  output = "";
  if (commands == nullptr || !may_substitute_) {
    running.substitution_status = 0;
    return true;
  }
  if (const auto* redirection = state.rules->substitutes_files ? lone_input(*commands) : nullptr)
    return substitute_file(*redirection, output);
  io::Channel capture(io, io::Channel::Use::capture);
  const SubshellSpec spec{.output = &capture,
                          .fork_reason = state.shortcuts().subshell ? nullptr : shortcut_is_off};
  const Running outer = running;
  state::Process process = bodies.run(spec, [&] {
    if (state.rules->substitutions_drop_errexit &&
        !state.options.has(state::Shopt::inherit_errexit)) {
      state.options.set(state::Option::errexit, false);
      state.is_in_tested_text = false;
    }
    bodies.run_body(*commands, spec, enter_body(commands, outer.mode).last());
  });
  running = outer;
  const int error = capture.finish();
  if (process.pid != 0 || process.wait_status != 0) programs.await_substitution(process);
  take_status(state::exit_status_of(process.wait_status));
  output = keep_as_text(capture.captured());
  if (error != 0)
    io::report(state, io, {"cannot read a command's output: ", sys::error_text(error)});
  return error == 0 && (state::signals::pending() == 0 || !traps.is_interrupted());
}

std::string_view Substitutions::expand_prompt(std::string_view text) {
  return arena.copy(expand_text(decode_prompt(state, text)));
}

std::optional<std::string_view> Substitutions::home_directory(std::string_view user) {
  const auto home = find_home_directory(user, state, subshells);
  return home ? std::optional(arena.copy(*home)) : std::nullopt;
}

std::string Substitutions::expand_text(std::string_view text, bool runs_commands) {
  std::string original(text);
  if (text.find_first_of("$`\\") == std::string_view::npos) return original;
  const auto unit = make_ref<syntax::Unit>();
  unit->origin = state.origin;
  syntax::TextSource source(original);
  syntax::Parser parser(source, scripts.options_for_text());
  const syntax::Word* word = parser.expandable_text(unit->arena);
  const ArenaScope temporaries(arena);
  const Restore current(expander.unit, unit.get());
  const Restore outer(running, running);
  const Restore status(state.status, state.status);
  const Restore trust(may_substitute_, may_substitute_ && runs_commands);
  std::string_view result;
  return word != nullptr && expander.text(*word, result) ? std::string(result) : original;
}

/// In bash, one in the words of a tested command is tested, and so is every one inside it.
Mode Substitutions::enter_body(const syntax::Node* commands, Mode outer) {
  ++state.trace_depth;
  state.texts = {1, true};
  state.is_inside_text = true;
  if (state.rules->final_programs_drop_traps) state.final_body = {commands, state.call_depth};
  state.job_view.hides_ended = true;
  state.is_in_tested_substitution |= state.rules->subshells_inherit_testing && outer.is_tested();
  return mode_of_text(state);
}

void Substitutions::take_status(int status) {
  running.substitution_status = status;
  if (state.rules->substitutions_set_status) state.status = status;
}

}  // namespace spry::exec
