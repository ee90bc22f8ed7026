#include "shell/exec/substitutions.hpp"

#include <algorithm>

#include "base/restore.hpp"
#include "shell/exec/home.hpp"
#include "shell/exec/programs.hpp"
#include "shell/exec/scripts.hpp"
#include "shell/exec/subshell_bodies.hpp"
#include "shell/exec/traps.hpp"
#include "sys/error.hpp"

namespace spry::exec {

namespace {

std::string_view without_nuls_and_final_newlines(Buffer& output) {
  std::string_view text = output.view();
  if (text.find('\0') != std::string_view::npos) {
    text = {output.data(), std::remove(output.data(), output.data() + output.size(), '\0')};
  }
  while (text.ends_with('\n')) text.remove_suffix(1);
  return text;
}

}  // namespace

bool Substitutions::substitute(const syntax::Node* commands, std::string_view& output) {
  output = "";
  if (commands == nullptr || !may_substitute_) {
    running.substitution_status = 0;
    return true;
  }
  io::Channel capture(io, io::Channel::Use::capture);
  const char* fork_reason = state.shortcuts().subshell ? nullptr : shortcut_is_off;
  state::Process process =
      bodies.run(*commands, {.output = &capture, .fork_reason = fork_reason}, {});
  const int error = capture.finish();
  if (process.pid != 0 || process.wait_status != 0) programs.await({&process, 1});
  running.substitution_status = state::exit_status_of(process.wait_status);
  output = arena.copy(without_nuls_and_final_newlines(capture.captured()));
  if (error != 0)
    io::report(state, io, {"cannot read a command's output: ", sys::error_text(error)});
  return error == 0 && (state::signals::pending() == 0 || !traps.is_interrupted());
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
  const Restore trust(may_substitute_, may_substitute_ && runs_commands);
  std::string_view result;
  return word != nullptr && expander.text(*word, result) ? std::string(result) : original;
}

}  // namespace spry::exec
