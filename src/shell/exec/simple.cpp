#include "shell/exec/simple.hpp"

#include <algorithm>
#include <cerrno>
#include <vector>

#include "base/restore.hpp"
#include "shell/exec/arguments.hpp"
#include "shell/exec/builtin_host.hpp"
#include "shell/exec/calls.hpp"
#include "shell/exec/command_shape.hpp"
#include "shell/exec/detach_hook.hpp"
#include "shell/exec/exits.hpp"
#include "shell/exec/final_program.hpp"
#include "shell/exec/local_shortcut.hpp"
#include "shell/exec/prefixes.hpp"
#include "shell/exec/programs.hpp"
#include "shell/exec/redirections.hpp"
#include "shell/exec/subshell_bodies.hpp"
#include "shell/exec/test_shortcuts.hpp"
#include "shell/exec/tracing.hpp"
#include "shell/exec/traps.hpp"
#include "shell/expand/arithmetic.hpp"
#include "shell/expand/assignments.hpp"
#include "shell/expand/unsplit.hpp"
#include "shell/profile/hooks.hpp"
#include "shell/syntax/effects.hpp"

namespace spry::exec {

using builtins::Builtin;
using state::Option;

namespace {

/// Whether the redirections cannot tell if the command's assignments have been made.
bool has_constant_redirections(const syntax::Simple& node) {
  for (const auto* each = node.redirections; each != nullptr; each = each->next) {
    if (expand::Expander::shape_of(each->target) != expand::Shape::constant) return false;
  }
  return true;
}

/// When a command's assignments are made.
enum class Order : std::uint8_t { first, last, rehearsed };

Order order_of_assignments(const state::Rules& rules, const syntax::Simple& node, bool has_words) {
  if (!rules.assigns_before_redirecting) return Order::last;
  if (!has_words || node.assignments.empty() || has_constant_redirections(node))
    return Order::first;
  const auto runs_commands = [](const syntax::Assignment& assignment) {
    return syntax::effects_of(assignment.value.parts()).runs_commands;
  };
  return std::ranges::any_of(node.assignments, runs_commands) ? Order::rehearsed : Order::last;
}

/// Whether the built-in itself ends the shell, rather than a command that it has run.
bool is_own_ending(const Target& target, Flow flow) {
  return flow == Flow::error ? target.is_special
                             : target.builtin->name == "exit" || target.builtin->name == "logout";
}

bool names_descriptor_folder(std::string_view word) {
  return word.starts_with("/proc/") && (word.ends_with("/fd") || word.ends_with("/fd/"));
}

}  // namespace

[[gnu::always_inline]] inline Flow SimpleCommands::run_number(const syntax::Simple& node,
                                                              Mode mode) {
  const syntax::Assignment& assignment = node.assignments[0];
  std::int64_t number = 0;
  if (assignment.variable == nullptr ||
      !expand::peek(expander, *assignment.value.first->expression, number) ||
      !state.variables.try_assign(*assignment.variable, number))
    return run_arithmetic(node, mode);
  state.status = 0;
  return Flow::next;
}

[[gnu::noinline]] Flow SimpleCommands::run_arithmetic(const syntax::Simple& node, Mode mode) {
  const syntax::Assignment& assignment = node.assignments[0];
  if (assignment.variable == nullptr || !expander.takes_shortcuts())
    return run_assignments(node, mode);
  const ArenaScope temporaries(arena);
  const expand::UnsplitScope unsplit(state.variables);
  running = {mode, 0};
  std::int64_t number = 0;
  if (!expand::evaluate_in_full(expander, *assignment.value.first->expression, number, {}) ||
      !expander.assign(*assignment.variable, number))
    return traps.fail_expansion();
  state.status = running.substitution_status;
  return Flow::next;
}

Flow SimpleCommands::run(const syntax::Simple& node, Mode mode) {
  if (shape_of(node) == CommandShape::unknown) [[unlikely]]
    classify(expander, node);
  state.line = node.line;
  profile::command_starts();
  detach_if_test_asks(subshells);
  if (state.rules->records_commands) return run_recorded(node, mode);
  if (state.options.has_either(Option::xtrace, Option::noexec)) [[unlikely]]
    return run_general(node, mode);
  if (shape_of(node) == CommandShape::number) return run_number(node, mode);
  if (shape_of(node) == CommandShape::assignments) return run_assignments(node, mode);
  if (shape_of(node) == CommandShape::bare) return run_bare(node, mode);
  return takes_test_shortcut(node) ? Flow::next : run_general(node, mode);
}

bool SimpleCommands::takes_test_shortcut(const syntax::Simple& node) {
  return shape_of(node) == CommandShape::test && node.command->function().body == nullptr &&
         expander.takes_shortcuts() && try_test(node, expander, state.status);
}

/// The same in bash, which keeps the command, its last argument and its status.
[[gnu::noinline]] Flow SimpleCommands::run_recorded(const syntax::Simple& node, Mode mode) {
  Flow flow = Flow::next;
  if (!traps.announce(node, flow)) return flow;
  const bool had_error_trap = state.command_traps.is_armed(state::CommandTraps::on_error);
  if (state.options.has_either(Option::xtrace, Option::noexec) || state.disabled_builtins != 0)
      [[unlikely]] {
    flow = run_general(node, mode);
  } else if (shape_of(node) == CommandShape::number) {
    flow = run_number(node, mode);
    state.recent.last_argument = "";
    state.variables.joins_stars = false;
  } else if (shape_of(node) == CommandShape::assignments) {
    flow = run_assignments(node, mode);
    state.recent.last_argument = "";
  } else if (shape_of(node) == CommandShape::test && node.command->name.size() == 1 &&
             takes_test_shortcut(node)) {
    state.recent.last_argument = "]";
  } else if (state.options.has(Option::keyword)) [[unlikely]] {
    const ArenaScope temporaries(arena);
    flow = run_general(with_all_assignments_first(node, arena), mode);
  } else if (shape_of(node) == CommandShape::bare) {
    flow = run_bare(node, mode);
  } else if (shape_of(node) == CommandShape::locals) {
    flow = run_locals(node, mode);
  } else {
    flow = run_general(node, mode);
  }
  state.recent.end_command(state.status);
  if (state.status != 0 && !had_error_trap && state.command_traps.any_armed() &&
      flow == Flow::next && !mode.may_fail())
    traps.spare_next_failure();
  return flow;
}

Flow SimpleCommands::run_locals(const syntax::Simple& node, Mode mode) {
  const ArenaScope temporaries(arena);
  LocalShortcut shortcut(expander, node);
  if (!shortcut.applies()) return run_general(node, mode);
  running = {mode, 0};
  if (!shortcut.expand_values()) return traps.fail_expansion();
  subshells.before_shell_code();
  shortcut.declare();
  state.status = 0;
  return Flow::next;
}

/// What `run_general` comes to for a function or a built-in.
[[gnu::noinline]] Flow SimpleCommands::run_bare(const syntax::Simple& node, Mode mode) {
  state::Command& command = *node.command;
  const bool is_function = command.function().body != nullptr;
  const Builtin* builtin = is_function ? nullptr : builtin_of(state, command);
  if ((!is_function && builtin == nullptr) || !expander.takes_shortcuts())
    return run_general(node, mode);
  const ArenaScope temporaries(arena);
  running = {mode, 0};
  Arguments words;
  if (!expander.fields(node.words, words)) return traps.fail_expansion();
  subshells.before_shell_code();
  const Flow flow =
      is_function ? call_function(command, words, mode, node)
                  : run_builtin({.builtin = builtin, .is_special = builtin->is_special(state)},
                                words, mode, node);
  if (state.rules->records_commands) state.record_last_argument(words.back());
  return flow;
}

[[gnu::noinline]] Flow SimpleCommands::run_general(const syntax::Simple& node, Mode mode) {
  if (is_dry_run(state)) return Flow::next;
  const ArenaScope temporaries(arena);
  running = {mode, 0};
  Arguments words;
  const bool may_declare =
      shape_of(node) == CommandShape::declaration || shape_of(node) == CommandShape::locals;
  if (!expand_arguments(expander, host, tracer, node, may_declare, words))
    return traps.fail_expansion();
  Arguments arguments = words;
  const Target target = words.empty() ? Target{} : find_target(state, node.command, arguments);
  const bool is_bare = node.redirections == nullptr && node.assignments.empty() &&
                       !state.options.has(Option::xtrace);
  const Flow flow = is_bare ? dispatch(target, arguments, mode, node)
                            : run_with_setting(node, target, words, arguments, mode);
  if (!state.rules->records_commands) return flow;
  if (flow == Flow::exit && node.redirections != nullptr) return exits.after_redirected_call(flow);
  if (flow == Flow::next && has_traps(state) && !words.empty() && target.is_program() &&
      (mode.is_alone() || (state.final_body.is_of_function && ends_final_body(state, node))))
    return exits.without_traps();
  state.record_last_argument(words.empty() ? "" : words.back());
  return flow;
}

[[gnu::noinline]] Flow SimpleCommands::run_with_setting(const syntax::Simple& node,
                                                        const Target& target, Arguments words,
                                                        Arguments arguments, Mode mode) {
  const bool is_program = !words.empty() && target.is_program();
  if (is_program && !mode.is_last() && !state.controls_jobs &&
      std::ranges::any_of(arguments, names_descriptor_folder)) [[unlikely]] {
    // It must not find its own redirections among the shell's descriptors.
    state::Process process =
        bodies.run({.fork_reason = "a program lists the shell's descriptors"},
                   [&] { run_with_setting(node, target, words, arguments, mode.last()); });
    return programs.finish({{&process, 1}, &node, Ref(expander.unit)});
  }
  io::RedirectionScope redirections(io);
  Prefixes prefixes(expander, tracer);
  const auto assign_and_trace = [&] {
    const Restore traced_from(tracer.redirection_mark, redirections.mark());
    if (!prefixes.assign(node.assignments, target, arguments)) return false;
    if (state.options.has(Option::xtrace)) tracer.trace(node, words);
    return true;
  };
  const Order order = order_of_assignments(*state.rules, node, !words.empty());
  if (order == Order::rehearsed) prefixes.rehearse();
  if (order != Order::last && !assign_and_trace()) return traps.fail_expansion();
  if (order == Order::rehearsed) prefixes.withdraw();
  running.mode = {};  // Substitutions in redirections are never tested.
  if (const Redirecting result = redirector.apply(node.redirections, is_program);
      result != Redirecting::done) {
    if (result == Redirecting::expansion_failed) return traps.fail_expansion();
    state.status = state.rules->expansion_error_status;
    return target.is_special ? Flow::error : Flow::next;
  }
  running.mode = mode;
  if (order == Order::last && !assign_and_trace()) return traps.fail_expansion();
  if (order == Order::rehearsed) prefixes.repeat();
  if ((target.builtin != nullptr && target.builtin->has(Builtin::is_exec)) ||
      (!is_program && is_whole_stage(state, node)))
    io.keep_redirections(redirections.mark());
  const bool is_redirected = io.redirection_mark() != redirections.mark();
  const Restore calls_inside(state.redirected_calls,
                             state.redirected_calls + (is_redirected ? 1 : 0));
  const Flow flow = dispatch(target, arguments, mode, node);
  if (keeps_locals(state, flow)) prefixes.keep();
  return exits.leave(redirections, flow);
}

Flow SimpleCommands::dispatch(const Target& target, Arguments arguments, Mode mode,
                              const syntax::Simple& node) {
  if (target.builtin != nullptr || target.is_function) subshells.before_shell_code();
  if (target.builtin != nullptr) return run_builtin(target, arguments, mode, node);
  if (target.is_function) return call_function(*target.command, arguments, mode, node);
  if (arguments.empty()) {
    state.status = running.substitution_status;
    return Flow::next;
  }
  if (state.rules->has_bash_jobs && arguments[0].starts_with('%')) [[unlikely]] {
    const std::string_view resume[] = {"fg", arguments[0]};
    return run_builtin({.builtin = builtins::find(resume[0])}, resume, mode, node);
  }
  const Program program{arguments, target.command, target.path, &node, expander.unit};
  if (state.rules->has_call_hooks && try_not_found_handler(program)) return Flow::next;
  return programs.run(program, mode.is_last() && (mode.is_alone() || !has_traps(state)));
}

Flow SimpleCommands::call_function(const state::Command& command, Arguments arguments, Mode mode,
                                   const syntax::Simple& node) {
  if (!ends_final_body(state, node)) return calls.call(command, arguments, mode);
  const Restore last(state.final_body, final_body_of_call(state, *command.function().body));
  return calls.call(command, arguments, mode);
}

/// True if bash's command_not_found_handle has run, in a subshell, in the program's place.
[[gnu::noinline]] bool SimpleCommands::try_not_found_handler(const Program& program) {
  const state::Command* handler = state.commands.find("command_not_found_handle");
  if (handler == nullptr || handler->function().body == nullptr) return false;
  Buffer storage;
  if (state::locate(state, program.arguments[0], program.path, storage).error != ENOENT)
    return false;
  std::vector<std::string_view> arguments{handler->name};
  arguments.insert(arguments.end(), program.arguments.begin(), program.arguments.end());
  const SubshellSpec spec{.fork_reason = state.shortcuts().subshell ? nullptr : shortcut_is_off};
  state::Process process = bodies.run(spec, [&] { calls.call(*handler, arguments, {}); });
  programs.await({&process, 1});
  state.status = state::exit_status_of(process.wait_status);
  return true;
}

Flow SimpleCommands::run_builtin(const Target& target, Arguments arguments, Mode mode,
                                 const syntax::Simple& node) {
  running.mode = mode.not_last();
  if (is_whole_stage(state, node)) [[unlikely]] {
    // In bash the commands that it runs are then never tested, and `set -e` ends it with 1.
    running.mode = {};
    state.status_after_error = 1;
  }
  builtins::Context context = host.context(arguments[0]);
  context.words = node.words;
  const std::size_t scope = state.variables.open_scope();
  const builtins::Result result = builtins::invoke(*target.builtin, context, arguments);
  state.status = result.status;
  if (result.flow == Flow::next) return Flow::next;
  if (is_ending(state, result.flow) && state.rules->exit_trap_runs_in_place &&
      is_own_ending(target, result.flow))
    return result.flow == Flow::exit ? exits.by_command() : exits.here();
  if (result.flow != Flow::error || target.is_special) return result.flow;
  if (!state.rules->errors_pass_builtins) state.variables.close_scope(scope);
  return Flow::next;
}

[[gnu::noinline]] Flow SimpleCommands::run_assignments(const syntax::Simple& node, Mode mode) {
  const ArenaScope temporaries(arena);
  running = {mode, 0};
  for (const syntax::Assignment& assignment : node.assignments) {
    if (!expand::assign(expander, assignment)) return traps.fail_expansion();
  }
  state.status = running.substitution_status;
  return Flow::next;
}

}  // namespace spry::exec
