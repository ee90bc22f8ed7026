#include "shell/exec/simple.hpp"

#include <algorithm>

#include "shell/exec/builtin_host.hpp"
#include "shell/exec/calls.hpp"
#include "shell/exec/detach_hook.hpp"
#include "shell/exec/programs.hpp"
#include "shell/exec/redirections.hpp"
#include "shell/exec/test_shortcuts.hpp"
#include "shell/exec/tracing.hpp"
#include "shell/exec/traps.hpp"
#include "shell/expand/assignments.hpp"
#include "shell/profile/hooks.hpp"

namespace spry::exec {

using builtins::Builtin;
using state::Option;

namespace {

enum class CommandShape : std::uint8_t {
  unknown,
  assignments,  // And nothing else.
  test,         // A form of `test` or `[` that has a shortcut.
  named,        // Its name is a constant without a slash.
  declaration,  // A later word looks like an assignment.
  general,
};

CommandShape shape_of(const syntax::Simple& node) { return static_cast<CommandShape>(node.shape); }

bool has_constant_name(const syntax::Simple& node) {
  return !node.words.empty() &&
         expand::Expander::shape_of(node.words[0]) == expand::Shape::constant &&
         !has_slash(node.words[0].first->text());
}

state::Command* command_of(const syntax::Simple& node) {
  return static_cast<state::Command*>(node.resolved);
}

}  // namespace

void SimpleCommands::classify(const syntax::Simple& node) {
  CommandShape shape = CommandShape::general;
  if (has_constant_name(node)) {
    node.resolved = &command_named(state, node.words[0].first->text());
    shape = CommandShape::named;
  }
  const Builtin* builtin =
      node.resolved != nullptr ? builtin_of(state, *command_of(node)) : nullptr;
  const bool may_declare = node.resolved == nullptr ||
                           (builtin != nullptr &&
                            (builtin->has(Builtin::declares) || builtin->has(Builtin::is_command)));
  if (node.words.empty() && node.redirections == nullptr) {
    shape = CommandShape::assignments;
  } else if (builtin != nullptr && builtin->has(Builtin::is_test) &&
             prepare_test(node, expander.unit->arena)) {
    shape = CommandShape::test;
  } else if (may_declare && std::ranges::any_of(node.words, &syntax::Word::is_assignment)) {
    shape = CommandShape::declaration;
  }
  node.shape = static_cast<std::uint8_t>(shape);
}

Flow SimpleCommands::run(const syntax::Simple& node, Mode mode) {
  if (shape_of(node) == CommandShape::unknown) [[unlikely]]
    classify(node);
  state.line = node.line;
  profile::command_starts();
  detach_if_test_asks(subshells);
  if (state.options.has_either(Option::xtrace, Option::noexec)) [[unlikely]]
    return run_general(node, mode);
  if (shape_of(node) == CommandShape::assignments) return run_assignments(node);
  if (shape_of(node) == CommandShape::test && command_of(node)->function().body == nullptr &&
      state.variables.shortcuts().interpreter && try_test(node, expander, state.status)) {
    return Flow::next;
  }
  return run_general(node, mode);
}

bool SimpleCommands::expand_declaration(const syntax::Simple& node,
                                        expand::Expander::FieldList& fields) {
  std::size_t name = 0;
  std::optional<bool> declares;
  for (const syntax::Word& word : node.words) {
    if (!(declares.value_or(false) && word.is_assignment ? fields.add_whole(word)
                                                         : fields.add(word))) {
      return false;
    }
    for (const Arguments so_far = fields.so_far(); !declares && name < so_far.size(); ++name) {
      if (name > 0 && (so_far[name] == "-p" || so_far[name] == "--")) continue;
      const Builtin* builtin =
          has_slash(so_far[name]) ? nullptr : builtin_of(state, command_named(state, so_far[name]));
      if (builtin != nullptr && builtin->has(Builtin::is_command)) continue;
      declares = builtin != nullptr && builtin->has(Builtin::declares);
    }
  }
  return true;
}

bool SimpleCommands::expand_arguments(const syntax::Simple& node, Arguments& arguments) {
  expand::Expander::FieldList fields(expander);
  if (shape_of(node) == CommandShape::declaration) {
    if (!expand_declaration(node, fields)) return false;
  } else {
    for (const syntax::Word& word : node.words) {
      if (!fields.add(word)) return false;
    }
  }
  arguments = fields.finish();
  return true;
}

[[gnu::noinline]] Flow SimpleCommands::run_general(const syntax::Simple& node, Mode mode) {
  if (is_dry_run(state)) return Flow::next;
  const ArenaScope temporaries(arena);
  running.substitution_status = 0;
  Arguments words;
  if (!expand_arguments(node, words)) return traps.fail_expansion();
  Arguments arguments = words;
  const Target target = words.empty() ? Target{} : find_target(state, command_of(node), arguments);
  if (node.redirections == nullptr && node.assignments.empty() &&
      !state.options.has(Option::xtrace)) {
    return dispatch(target, arguments, mode, node);
  }
  return run_with_setting(node, target, words, arguments, mode);
}

[[gnu::noinline]] Flow SimpleCommands::run_with_setting(const syntax::Simple& node,
                                                        const Target& target, Arguments words,
                                                        Arguments arguments, Mode mode) {
  const io::RedirectionScope redirections(io);
  if (const Redirecting result = redirector.apply(node.redirections); result != Redirecting::done) {
    if (result == Redirecting::expansion_failed) return traps.fail_expansion();
    state.status = state::status_error;
    return target.is_special ? Flow::error : Flow::next;
  }
  const bool is_exec = target.builtin != nullptr && target.builtin->has(Builtin::is_exec);
  const bool assignments_last =
      words.empty() || target.is_special ||
      (target.builtin != nullptr && target.builtin->has(Builtin::is_local));
  std::optional<state::VariableScope> scope;
  if (!assignments_last && !node.assignments.empty()) scope.emplace(state.variables);
  if (!assign_for_command(node, !assignments_last,
                          !assignments_last || (is_exec && arguments.size() > 1))) {
    return traps.fail_expansion();
  }
  if (state.options.has(Option::xtrace)) tracer.trace(node, words, redirections.mark());
  if (is_exec) io.keep_redirections(redirections.mark());
  const Flow flow = dispatch(target, arguments, mode, node);
  if (scope && is_ending(state, flow)) scope->abandon();
  return flow;
}

Flow SimpleCommands::dispatch(const Target& target, Arguments arguments, Mode mode,
                              const syntax::Simple& node) {
  if (target.builtin != nullptr || target.is_function) subshells.before_shell_code();
  if (target.builtin != nullptr) return run_builtin(target, arguments, mode);
  if (target.is_function) return calls.call(*target.command, arguments, mode);
  if (arguments.empty()) {
    state.status = running.substitution_status;
    return Flow::next;
  }
  const Program program{arguments, target.command, target.path, &node, expander.unit};
  return programs.run(program, mode.is_last() && !has_traps(state));
}

Flow SimpleCommands::run_builtin(const Target& target, Arguments arguments, Mode mode) {
  running.mode = mode.not_last();
  builtins::Context context = host.context(arguments[0]);
  const std::size_t scope = state.variables.open_scope();
  const builtins::Result result = builtins::invoke(*target.builtin, context, arguments);
  state.status = result.status;
  if (result.flow != Flow::error || target.is_special) return result.flow;
  state.variables.close_scope(scope);
  return Flow::next;
}

Flow SimpleCommands::run_assignments(const syntax::Simple& node) {
  const ArenaScope temporaries(arena);
  running.substitution_status = 0;
  for (const syntax::Assignment& assignment : node.assignments) {
    if (!expand::assign(expander, assignment)) return traps.fail_expansion();
  }
  state.status = running.substitution_status;
  return Flow::next;
}

bool SimpleCommands::assign_for_command(const syntax::Simple& node, bool temporarily,
                                        bool exports) {
  for (const syntax::Assignment& assignment : node.assignments) {
    state::Variable& variable = expander.variable(assignment);
    if (temporarily) state.variables.make_local(variable);
    if (!expand::assign(expander, assignment)) return false;
    if (exports) state.variables.mark_exported(variable);
  }
  return true;
}

}  // namespace spry::exec
