#include "shell/exec/stages.hpp"

#include <algorithm>

#include "shell/exec/targets.hpp"
#include "shell/syntax/effects.hpp"

namespace spry::exec {
namespace {

/// Whether expanding it is quick and runs no commands.
bool is_quick(const syntax::Word& word) { return !syntax::effects_of(word.parts()).computes; }

bool is_quick(const syntax::Simple& node) {
  for (const auto* each = node.redirections; each != nullptr; each = each->next) {
    if (!is_quick(each->target)) return false;
  }
  const auto is_quick_word = [](const syntax::Word& word) { return is_quick(word); };
  return std::ranges::all_of(node.words, is_quick_word) &&
         std::ranges::all_of(node.assignments, is_quick_word, &syntax::Assignment::value);
}

}  // namespace

const char* reason_to_fork(expand::Expander& expander, const syntax::Node& stage,
                           const SubshellSpec& spec, bool is_piped) {
  state::State& state = expander.state();
  const state::Shortcuts shortcuts = state.shortcuts();
  if (!(is_piped ? shortcuts.pipeline : shortcuts.subshell)) return shortcut_is_off;
  if (!spec.needs_process) return nullptr;
  constexpr const char* reason = "a job runs shell code";
  if (stage.kind != syntax::NodeKind::simple) return reason;
  const auto& simple = stage.as<syntax::Simple>();
  if (simple.words.empty() || !is_quick(simple)) return reason;
  std::string_view name;
  if (!expander.peek_field(simple.words[0], name)) return nullptr;
  if (name.find('/') != std::string_view::npos) return nullptr;
  const state::Command& command = command_named(state, name);
  return is_shell_code(state, command) ? reason : nullptr;
}

bool keeps_jobs_in_view(expand::Expander& expander, const syntax::Node& stage) {
  if (stage.kind != syntax::NodeKind::simple) return false;
  const auto words = stage.as<syntax::Simple>().words;
  std::string_view name;
  if (words.empty() || !expander.peek_field(words[0], name)) return true;
  const state::Command* command = expander.state().commands.find(name);
  return command == nullptr || command->function().body == nullptr;
}

bool seems_to_run_in_shell(expand::Expander& expander, const syntax::Node& stage) {
  if (stage.kind != syntax::NodeKind::simple || stage.as<syntax::Simple>().words.empty())
    return true;
  std::string_view name;
  if (!expander.peek_field(stage.as<syntax::Simple>().words[0], name) || name.empty()) return false;
  const state::Command& command = command_named(expander.state(), name.substr(name.rfind('/') + 1));
  return is_shell_code(expander.state(), command) || command.utility != nullptr;
}

}  // namespace spry::exec
