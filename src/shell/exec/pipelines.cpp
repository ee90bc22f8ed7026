#include "shell/exec/pipelines.hpp"

#include <unistd.h>

#include <algorithm>

#include "base/restore.hpp"
#include "shell/exec/programs.hpp"
#include "shell/exec/stages.hpp"
#include "shell/exec/subshell_bodies.hpp"
#include "shell/exec/traps.hpp"
#include "shell/exec/walker.hpp"

namespace spry::exec {

using state::Option;
using syntax::NodeKind;

namespace {

bool is_announced(const syntax::Node& stage, syntax::Nodes stages, const SubshellSpec& spec) {
  return (stages.size() > 1 || spec.is_background) && stage.kind == NodeKind::simple &&
         stage.braces == 0;
}

bool keeps_outer_streams(const state::State& state) {
  return state.rules->exit_trap_runs_in_place && !state.is_inside_text;
}

bool redirects_input(const syntax::Redirection* each) {
  using enum syntax::RedirectionKind;
  for (; each != nullptr; each = each->next) {
    const syntax::RedirectionKind kind = each->kind;
    const bool reads =
        kind == read || kind == read_write || kind == here_document || kind == here_string;
    if (each->variable == nullptr &&
        (reads || (kind == copy_input && each->descriptor == STDIN_FILENO)))
      return true;
  }
  return false;
}

const syntax::Node& without_redirections(const syntax::Node& node) {
  if (node.braces != 0) return node;
  if (node.kind == NodeKind::substituting)
    return without_redirections(*node.as<syntax::Wrapper>().body);
  return node.kind == NodeKind::redirected ? *node.as<syntax::Redirected>().body : node;
}

/// Whether the failure of a stage or a job goes unnoticed by the ERR trap of its own subshell.
bool is_spared(const syntax::Node& stage) {
  if (stage.braces != 0) return false;
  if (stage.kind == NodeKind::substituting) return is_spared(*stage.as<syntax::Wrapper>().body);
  return stage.kind == NodeKind::simple || stage.kind == NodeKind::subshell ||
         stage.kind == NodeKind::redirected;
}

/// For the whole body of a subshell. Lists do not get `alone`, which they would pass on.
Mode mode_of_body(const syntax::Node& body, Mode mode) {
  const syntax::Node& command = without_redirections(body);
  if (is_in_parentheses(command)) return mode.last().alone().spared();
  return command.kind == NodeKind::simple && command.braces == 0 ? mode.last().alone()
                                                                 : mode.last();
}

Mode mode_of_stage(const syntax::Node& whole, const syntax::Node& body, bool is_stage, Mode mode) {
  // Parentheses with redirections, for which this subshell has been made.
  if (!is_stage && &body == &whole) return mode.last().alone().spared();
  const Mode inner = mode_of_body(body, mode);
  return is_stage && is_spared(body) ? inner.spared() : inner;
}

}  // namespace

/// bash has one flag for whether jobs keep their input. A pipe sets it, `( )` clears it, and a
/// compound command's redirections decide it until the shell reads its next command.
void Pipelines::enter_stage(const syntax::Node& stage, const SubshellSpec& spec) {
  const syntax::Node& command = without_redirections(stage);
  const bool is_subshell = is_in_parentheses(command);
  const bool is_wrapped = stage.kind == NodeKind::substituting && stage.braces == 0;
  state.whole_stage = is_wrapped ? stage.as<syntax::Wrapper>().body : &stage;
  state.jobs_keep_input = spec.input != nullptr || (state.jobs_keep_input && !is_subshell);
  const bool is_piped_job = spec.is_background && (spec.input != nullptr || spec.output != nullptr);
  state.skips_exit_trap =
      state.rules->compound_stages_skip_exit_trap &&
      (command.braces != 0 ? is_piped_job : !is_subshell && command.kind != NodeKind::simple);
}

void Pipelines::note_redirections(const syntax::Redirected& node, bool is_subshell) {
  const bool is_stage = is_whole_stage(state, node);
  if (is_stage && !is_subshell) return;
  state.jobs_keep_input = redirects_input(node.redirections) || (is_stage && state.jobs_keep_input);
  if (is_subshell) state.whole_stage = node.body;
}

/// Starts the stages from left to right. Those without a process of their own have ended.
/// With `rest`, the last is left to the caller, who gets its input there.
state::Launch Pipelines::launch(const syntax::Node& node, syntax::Nodes stages, SubshellSpec spec,
                                Mode mode, io::StreamRef* rest) {
  const std::span processes(arena.allocate_array<state::Process>(stages.size()), stages.size());
  std::optional<io::Channel> even;  // As an array, GCC would fill them with zeros first.
  std::optional<io::Channel> odd;
  std::optional<Subshells::Pin> pin;
  spec.closes_coprocess = true;
  spec.keeps_outer_streams = !spec.is_background && keeps_outer_streams(state);
  const bool all_are_hurried = spec.is_hurried;
  std::size_t i = 0;
  const auto later_run_in_shell = [&] {
    return std::ranges::all_of(stages.subspan(i + 1), [&](const syntax::Node* stage) {
      return seems_to_run_in_shell(expander, *stage);
    });
  };
  const FunctionRef<bool()> question(later_run_in_shell);
  if (!all_are_hurried && rest == nullptr) spec.others_run_in_shell = &question;
  for (; i < stages.size(); ++i) {
    const bool is_final = i + 1 == stages.size();
    if (is_final && rest != nullptr) {
      *rest = spec.output->open_reader();
      processes[i] = {};
      break;
    }
    spec.input = spec.output;
    spec.output =
        is_final ? nullptr : &(i % 2 == 0 ? even : odd).emplace(io, io::Channel::Use::stage);
    spec.is_hurried = all_are_hurried || !is_final;
    spec.fork_reason = reason_to_fork(expander, *stages[i], spec, stages.size() > 1);
    processes[i] = bodies.run(spec, [&] {
      state.recent.is_announced = state.command_traps.is_armed(state::CommandTraps::on_debug) &&
                                  is_announced(*stages[i], stages, spec);
      const bool is_stage = stages.size() > 1 || spec.is_background;
      if (state.jobs.may_have_listed() && !(is_stage && keeps_jobs_in_view(expander, *stages[i])))
        state.job_view.least_depth = state.subshell_depth();
      if (state.rules->jobs_keep_redirected_input && is_stage) enter_stage(*stages[i], spec);
      bodies.run_body(*stages[i], spec, mode_of_stage(node, *stages[i], is_stage, mode));
    });
    (i % 2 == 0 ? odd : even).reset();
    spec.reads_nothing = false;
    if (processes[i].pid == 0) continue;
    if (!pin) pin.emplace(subshells);
    if (spec.placement.group == 0) spec.placement.group = processes[i].pid;
  }
  return {processes, &node, Ref(expander.unit), std::max(spec.placement.group, 0),
          state.options.has(Option::pipefail)};
}

/// bash notes a simple stage, and runs the DEBUG trap for it, in the shell itself. False if that
/// jumps, or skips a whole job.
bool Pipelines::announce(syntax::Nodes stages, Flow& flow, bool is_job) {
  state.status_before_command = state.status;
  if (stages.size() == 1 && !is_job) return true;
  for (const syntax::Node* stage : stages) {
    if (stage->kind != NodeKind::simple || stage->braces != 0) continue;
    state.line = stage->line;
    const bool is_skipped = !traps.announce(*stage, flow);
    if (flow != Flow::next || (is_skipped && stages.size() == 1)) return false;
  }
  return true;
}

void Pipelines::record(std::span<const state::Process> stages) {
  int* statuses = arena.allocate_array<int>(stages.size());
  std::ranges::transform(stages, statuses, state::exit_status_of, &state::Process::wait_status);
  state.record_stages({statuses, stages.size() - 1}, statuses[stages.size() - 1]);
}

/// For lastpipe.
[[gnu::noinline]] Flow Pipelines::run_last_stage_here(const syntax::Node& node,
                                                      syntax::Nodes stages, Mode mode) {
  io::StreamRef input;
  const state::Launch started = launch(node, stages, {.needs_own_parent = true}, mode, &input);
  Flow flow = Flow::next;
  {
    const Restore no_stage(state.whole_stage, nullptr);
    const io::RedirectionScope scope(io);
    io.redirect(STDIN_FILENO, std::move(input));
    state.recent.is_announced = state.command_traps.is_armed(state::CommandTraps::on_debug) &&
                                is_announced(*stages.back(), stages, {});
    flow = walker.run(*stages.back(), mode.not_last());
  }
  if (is_ending(state, flow)) return flow;
  started.stages.back().wait_status = state::wait_status_for(state.status);
  programs.finish(started);
  record(started.stages);
  return flow;
}

Flow Pipelines::run(const syntax::Node& node, syntax::Nodes stages, Mode mode) {
  const ArenaScope temporaries(arena);
  state.line = node.line;
  Flow flow = Flow::next;
  if (state.rules->records_commands && !announce(stages, flow)) return flow;
  SubshellSpec spec;
  if (state.controls_jobs) {
    spec = {.is_hurried = true, .needs_process = true};
    spec.placement = {0, state.jobs.lend_terminal()};
  } else if (stages.size() > 1 && runs_last_stage_here()) {
    return run_last_stage_here(node, stages, mode);
  }
  const state::Launch started = launch(node, stages, spec, mode);
  flow = programs.finish(started);
  if (state.rules->records_commands) record(started.stages);
  return flow;
}

Flow Pipelines::start_job(const syntax::Node& node, syntax::Nodes stages, SubshellSpec spec,
                          Mode mode) {
  state.has_started_jobs = true;
  spec.is_hurried = spec.needs_process = spec.is_background = true;
  const state::Launch job = launch(node, stages, spec, mode);
  const pid_t last = job.stages.back().pid;
  const int number = state.jobs.add_background(job);
  state.status = last != 0 ? 0 : state::status_error;
  if (last == 0) return Flow::error;
  state.background_pid = last;
  if (state.options.has(Option::interactive) && state.subshell_depth() == 0)
    io.write(STDERR_FILENO, concatenate({"[", Decimal(number), "] ", Decimal(last), "\n"}));
  return Flow::next;
}

Flow Pipelines::run_in_background(const syntax::Wrapper& node, Mode mode) {
  subshells.detach_innermost("a subshell starts a background job");
  const ArenaScope temporaries(arena);
  state.line = node.line;
  state.jobs.reap();
  const syntax::Node& body = *node.body;
  const bool is_piped =
      body.kind == NodeKind::pipeline && (body.braces == 0 || !state.rules->has_bash_jobs);
  const syntax::Nodes stages =
      is_piped ? body.as<syntax::Pipeline>().stages : syntax::Nodes(&node.body, 1);
  if (Flow flow = Flow::next; state.rules->records_commands && !announce(stages, flow, true))
    return flow;
  const bool is_controlled = state.controls_jobs;
  const bool keeps_input = is_controlled || state.jobs_keep_input;
  const SubshellSpec spec{.reads_nothing = !keeps_input,
                          .placement = {is_controlled ? 0 : -1, -1, !is_controlled}};
  return start_job(body, stages, spec,
                   state.rules->subshells_inherit_testing ? mode.not_last() : Mode());
}

Flow Pipelines::run_substituting(const syntax::Wrapper& node, Mode mode) {
  const io::LoanScope loans(io);
  return walker.run(*node.body, mode);
}

bool Pipelines::serves_as_subshell(Mode mode) const {
  if (mode.is_alone()) return true;
  return mode.is_last() && state.is_in_subshell() && !has_traps(state) && !state.controls_jobs &&
         !state.has_started_jobs && !state.skips_exit_trap;
}

/// What `run` does for one stage that is no job.
Flow Pipelines::run_alone(const syntax::Node& node, const syntax::Node& body, Mode mode) {
  state.line = node.line;
  state.status_before_command = state.status;
  const SubshellSpec spec{.keeps_outer_streams = keeps_outer_streams(state),
                          .closes_coprocess = true,
                          .fork_reason = state.shortcuts().subshell ? nullptr : shortcut_is_off};
  state::Process process = bodies.run(spec, [&] {
    state.recent.is_announced = false;
    if (state.jobs.may_have_listed()) state.job_view.least_depth = state.subshell_depth();
    bodies.run_body(body, spec, mode_of_stage(node, body, false, mode));
  });
  programs.await({&process, 1}, &node);
  state.status = state::exit_status_of(process.wait_status);
  state.recent.end_command(state.status);
  return Flow::next;
}

Flow Pipelines::run_new_subshell(const syntax::Node& node, const syntax::Node& body, Mode mode) {
  const syntax::Node* const stage = &body;
  const Flow flow =
      state.controls_jobs ? run(node, {&stage, 1}, mode) : run_alone(node, body, mode);
  if (state.command_traps.is_armed(state::CommandTraps::on_error)) traps.note_command(node);
  return traps.conclude(flow, mode);
}

Flow Pipelines::run_subshell(const syntax::Wrapper& node, Mode mode) {
  const Restore loops(state.loops,
                      state.rules->parentheses_hide_loops ? state::Loops{} : state.loops);
  const Restore input(state.jobs_keep_input, state.jobs_keep_input && is_whole_stage(state, node));
  const syntax::Node& body = *node.body;
  const bool is_negated =
      body.kind == NodeKind::negation && body.braces == 0 && state.rules->parentheses_take_negation;
  if (!serves_as_subshell(mode)) return run_new_subshell(node, is_negated ? node : body, mode);
  state.texts = {};
  state.job_view.least_depth = state.subshell_depth();
  if (!is_negated) return walker.run(body, mode_of_body(body, mode));
  state.status_after_error = 0;
  const Flow flow = walker.run(*body.as<syntax::Wrapper>().body, mode.not_last());
  if (flow != Flow::exit) state.status = state.status == 0 ? 1 : 0;
  return flow;
}

Flow Pipelines::run_pipeline(const syntax::Pipeline& node, Mode mode) {
  Flow flow = run(node, node.stages, mode);
  if (state.status != 0 && state.rules->last_parentheses_fail_too && !runs_last_stage_here() &&
      is_in_parentheses(without_redirections(*node.stages.back()))) {
    if (state.command_traps.is_armed(state::CommandTraps::on_error))
      traps.note_command(*node.stages.back());
    flow = traps.conclude(flow, mode.not_last());
  }
  return traps.conclude(flow, mode);
}

}  // namespace spry::exec
