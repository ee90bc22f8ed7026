#include "shell/exec/pipelines.hpp"

#include <unistd.h>

#include <algorithm>

#include "shell/exec/programs.hpp"
#include "shell/exec/subshell_bodies.hpp"
#include "shell/exec/targets.hpp"
#include "shell/exec/traps.hpp"
#include "shell/exec/walker.hpp"

namespace spry::exec {

using state::Option;
using syntax::NodeKind;

namespace {

/// Whether expanding it is quick and runs no commands.
bool is_quick(const syntax::Word& word) {
  return std::ranges::all_of(word.parts(), [](const syntax::Part& part) {
    return part.kind == syntax::PartKind::literal ||
           (part.kind == syntax::PartKind::parameter && part.modifier == syntax::Modifier::none);
  });
}

bool is_quick(const syntax::Simple& node) {
  for (const auto* each = node.redirections; each != nullptr; each = each->next) {
    if (!is_quick(each->target)) return false;
  }
  const auto is_quick_word = [](const syntax::Word& word) { return is_quick(word); };
  return std::ranges::all_of(node.words, is_quick_word) &&
         std::ranges::all_of(node.assignments, is_quick_word, &syntax::Assignment::value);
}

}  // namespace

const char* Pipelines::reason_to_fork(const syntax::Node& stage, const SubshellSpec& spec,
                                      bool is_piped) {
  const state::Shortcuts shortcuts = state.shortcuts();
  if (!(is_piped ? shortcuts.pipeline : shortcuts.subshell)) return shortcut_is_off;
  if (!spec.needs_process) return nullptr;
  constexpr const char* reason = "a job runs shell code";
  if (stage.kind != NodeKind::simple) return reason;
  const auto& simple = stage.as<syntax::Simple>();
  if (simple.words.empty() || !is_quick(simple)) return reason;
  std::string_view name;
  if (!expander.peek_field(simple.words[0], name)) return nullptr;
  if (name.find('/') != std::string_view::npos) return nullptr;
  const state::Command& command = command_named(state, name);
  return is_shell_code(state, command) ? reason : nullptr;
}

/// Starts the stages from left to right. Those without a process of their own have ended.
state::Launch Pipelines::launch(const syntax::Node& node, syntax::Nodes stages, SubshellSpec spec,
                                Mode mode) {
  const std::span processes(arena.allocate_array<state::Process>(stages.size()), stages.size());
  std::optional<io::Channel> channels[2];
  std::optional<Subshells::Pin> pin;
  const bool all_are_hurried = spec.is_hurried;
  for (std::size_t i = 0; i < stages.size(); ++i) {
    const bool is_final = i + 1 == stages.size();
    spec.input = spec.output;
    spec.output = is_final ? nullptr : &channels[i % 2].emplace(io, io::Channel::Use::stage);
    spec.is_hurried = all_are_hurried || !is_final;
    spec.fork_reason = reason_to_fork(*stages[i], spec, stages.size() > 1);
    processes[i] = bodies.run(*stages[i], spec, mode);
    channels[(i + 1) % 2].reset();
    spec.reads_nothing = false;
    if (processes[i].pid == 0) continue;
    if (!pin) pin.emplace(subshells);
    if (spec.placement.group == 0) spec.placement.group = processes[i].pid;
  }
  return {processes, &node, Ref(expander.unit), std::max(spec.placement.group, 0),
          state.options.has(Option::pipefail)};
}

Flow Pipelines::run(const syntax::Node& node, syntax::Nodes stages, Mode mode) {
  const ArenaScope temporaries(arena);
  state.line = node.line;
  SubshellSpec spec;
  if (state.controls_jobs) {
    spec = {.is_hurried = true, .needs_process = true};
    spec.placement = {0, state.jobs.lend_terminal()};
  }
  return programs.finish(launch(node, stages, spec, mode));
}

Flow Pipelines::run_in_background(const syntax::Wrapper& node) {
  subshells.detach_innermost("a subshell starts a background job");
  const ArenaScope temporaries(arena);
  state.line = node.line;
  state.has_started_jobs = true;
  state.jobs.reap();
  const syntax::Node& body = *node.body;
  const syntax::Nodes stages = body.kind == NodeKind::pipeline ? body.as<syntax::Pipeline>().stages
                                                               : syntax::Nodes(&node.body, 1);
  const bool is_controlled = state.controls_jobs;
  const SubshellSpec spec{.is_hurried = true,
                          .needs_process = true,
                          .is_background = true,
                          .reads_nothing = !is_controlled,
                          .placement = {is_controlled ? 0 : -1, -1, !is_controlled}};
  // Nobody tests a job as it starts, so `set -e` applies inside it, as in dash.
  const state::Launch job = launch(body, stages, spec, {});
  const pid_t last = job.stages.back().pid;
  const int number = state.jobs.add_background(job);
  state.status = last != 0 ? 0 : state::status_error;
  if (last == 0) return Flow::error;
  state.background_pid = last;
  if (state.options.has(Option::interactive) && state.subshell_depth() == 0)
    io.write(STDERR_FILENO, concatenate({"[", Decimal(number), "] ", Decimal(last), "\n"}));
  return Flow::next;
}

bool Pipelines::serves_as_subshell(Mode mode) const {
  return mode.is_last() && state.subshell_depth() > 0 && !has_traps(state) &&
         !state.controls_jobs && !state.has_started_jobs;
}

Flow Pipelines::run_new_subshell(const syntax::Node& node, const syntax::Node& body, Mode mode) {
  const syntax::Node* const stage = &body;
  return traps.conclude(run(node, {&stage, 1}, mode), mode);
}

Flow Pipelines::run_subshell(const syntax::Wrapper& node, Mode mode) {
  return serves_as_subshell(mode) ? walker.run(*node.body, mode)
                                  : run_new_subshell(node, *node.body, mode);
}

}  // namespace spry::exec
