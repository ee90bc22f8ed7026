// Simple commands.

#include <algorithm>

#include "base/restore.hpp"
#include "base/stack_guard.hpp"
#include "shell/exec/detach_hook.hpp"
#include "shell/exec/shell.hpp"
#include "shell/profile/hooks.hpp"
#include "shell/utilities/table.hpp"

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

bool has_slash(std::string_view name) { return name.find('/') != std::string_view::npos; }

bool has_constant_name(const syntax::Simple& node) {
  return !node.words.empty() &&
         expand::Expander::shape_of(node.words[0]) == expand::Shape::constant &&
         !has_slash(node.words[0].first->text());
}

const Builtin* builtin_of(const state::Command& command) {
  return static_cast<const Builtin*>(command.builtin);
}

/// Where the command starts in `command [-p] [--] name ...`; 0 for the built-in's other forms.
std::size_t skip_command_options(builtins::Arguments arguments, state::SearchPath& path) {
  std::size_t next = 1;
  bool is_standard = false;
  while (next < arguments.size() && arguments[next].size() > 1 && arguments[next][0] == '-') {
    const std::string_view option = arguments[next++];
    if (option == "--") break;
    if (option.find_first_not_of('p', 1) != std::string_view::npos) return 0;
    is_standard = true;
  }
  if (next == arguments.size()) return 0;
  if (is_standard) path = state::SearchPath::standard;
  return next;
}

}  // namespace

state::Command& Shell::command_named(std::string_view name) {
  state::Command& command = state.commands[name];
  if (!command.is_classified) [[unlikely]] {
    command.builtin = builtins::find(name);
    command.utility = utilities::find_utility(name);
    command.is_classified = true;
  }
  return command;
}

state::Command& Shell::command_of(const syntax::Simple& node) {
  return *static_cast<state::Command*>(node.resolved);
}

void Shell::classify(const syntax::Simple& node) {
  CommandShape shape = CommandShape::general;
  if (has_constant_name(node)) {
    node.resolved = &command_named(node.words[0].first->text());
    shape = CommandShape::named;
  }
  const Builtin* builtin = node.resolved != nullptr ? builtin_of(command_of(node)) : nullptr;
  const bool may_declare = node.resolved == nullptr ||
                           (builtin != nullptr &&
                            (builtin->has(Builtin::declares) || builtin->has(Builtin::is_command)));
  if (node.words.empty() && node.redirections == nullptr) {
    shape = CommandShape::assignments;
  } else if (builtin != nullptr && builtin->has(Builtin::is_test) && prepare_test(node)) {
    shape = CommandShape::test;
  } else if (may_declare && std::ranges::any_of(node.words, &syntax::Word::is_assignment)) {
    shape = CommandShape::declaration;
  }
  node.shape = static_cast<std::uint8_t>(shape);
}

Flow Shell::run_simple(const syntax::Simple& node, Mode mode) {
  if (shape_of(node) == CommandShape::unknown) [[unlikely]]
    classify(node);
  state.line = node.line;
  profile::command_starts();
  detach_if_test_asks(subshells_);
  if (state.options.has_either(Option::xtrace, Option::noexec)) [[unlikely]]
    return run_general(node, mode);
  if (shape_of(node) == CommandShape::assignments) return run_assignments(node);
  if (shape_of(node) == CommandShape::test && command_of(node).function().body == nullptr &&
      try_test(node)) {
    return Flow::next;
  }
  return run_general(node, mode);
}

bool Shell::expand_declaration(const syntax::Simple& node, expand::Expander::FieldList& fields) {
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
          has_slash(so_far[name]) ? nullptr : builtin_of(command_named(so_far[name]));
      if (builtin != nullptr && builtin->has(Builtin::is_command)) continue;
      declares = builtin != nullptr && builtin->has(Builtin::declares);
    }
  }
  return true;
}

bool Shell::expand_arguments(const syntax::Simple& node, Arguments& arguments) {
  expand::Expander::FieldList fields(expander_);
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

/// Takes any `command` prefixes off `arguments`.
Shell::Target Shell::resolve(const syntax::Simple& node, Arguments& arguments) {
  Target target;
  for (bool is_direct = true;; is_direct = false) {
    if (is_direct && node.resolved != nullptr) {
      target.command = &command_of(node);
    } else if (has_slash(arguments[0])) {
      return {.path = target.path};
    } else {
      target.command = &command_named(arguments[0]);
    }
    target.is_function = is_direct && target.command->function().body != nullptr;
    target.builtin = target.is_function ? nullptr : builtin_of(*target.command);
    if (target.builtin != nullptr && !target.builtin->is_enabled(state)) target.builtin = nullptr;
    if (target.builtin == nullptr) return target;
    target.is_special = is_direct && target.builtin->has(Builtin::special);
    if (!target.builtin->has(Builtin::is_command)) return target;
    const std::size_t skipped = skip_command_options(arguments, target.path);
    if (skipped == 0) return target;
    arguments = arguments.subspan(skipped);
  }
}

[[gnu::noinline]] Flow Shell::run_general(const syntax::Simple& node, Mode mode) {
  if (is_dry_run()) return Flow::next;
  const ArenaScope temporaries(arena_);
  substitution_status_ = 0;
  Arguments words;
  if (!expand_arguments(node, words)) return fail_expansion();
  Arguments arguments = words;
  const Target target = words.empty() ? Target{} : resolve(node, arguments);
  if (node.redirections == nullptr && node.assignments.empty() &&
      !state.options.has(Option::xtrace)) {
    return dispatch(target, arguments, mode, node);
  }
  return run_with_setting(node, target, words, arguments, mode);
}

[[gnu::noinline]] Flow Shell::run_with_setting(const syntax::Simple& node, const Target& target,
                                               Arguments words, Arguments arguments, Mode mode) {
  const io::RedirectionScope redirections(io);
  if (const Redirecting result = redirect(node.redirections); result != Redirecting::done) {
    if (result == Redirecting::expansion_failed) return fail_expansion();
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
    return fail_expansion();
  }
  if (state.options.has(Option::xtrace)) trace(node, words, redirections.mark());
  if (is_exec) io.keep_redirections(redirections.mark());
  const Flow flow = dispatch(target, arguments, mode, node);
  if (scope && is_ending(flow)) scope->abandon();
  return flow;
}

Flow Shell::dispatch(const Target& target, Arguments arguments, Mode mode,
                     const syntax::Simple& node) {
  if (target.builtin != nullptr || target.is_function) subshells_.before_shell_code();
  if (target.builtin != nullptr) return run_builtin(target, arguments, mode);
  if (target.is_function) return call_function(*target.command, arguments, mode);
  if (arguments.empty()) {
    state.status = substitution_status_;
    return Flow::next;
  }
  const Program program{arguments, target.command, target.path, &node, expander_.unit};
  return programs_.run(program, mode.is_last() && !state.traps.any_active());
}

Flow Shell::run_builtin(const Target& target, Arguments arguments, Mode mode) {
  builtin_mode_ = mode.not_last();
  builtins::Context context = builtin_context(arguments[0]);
  const std::size_t scope = state.variables.open_scope();
  const builtins::Result result = builtins::invoke(*target.builtin, context, arguments);
  state.status = result.status;
  if (result.flow != Flow::error || target.is_special) return result.flow;
  state.variables.close_scope(scope);
  return Flow::next;
}

bool Shell::enter_call() {
  tick();
  if (state.call_depth < deepest_call) [[likely]]
    return true;
  fail({"functions, evals and dot scripts are nested more than ", Decimal(deepest_call), " deep"});
  return false;
}

Flow Shell::call_function(const state::Command& command, Arguments arguments, Mode mode) {
  if (stack_is_low()) [[unlikely]] {
    return on_fresh_stack([&] { return call_function(command, arguments, mode); });
  }
  const state::Function running = command.function();  // It may redefine itself.
  if (!enter_call()) return Flow::error;
  const Restore depth(state.call_depth, state.call_depth + 1);
  const Restore parameters(state.parameters, state::Parameters(arguments.subspan(1)));
  const Restore loops(state.loops, state::Loops{});
  const Restore in_function(state.in_function, true);
  const Restore saved_options(state.options_to_restore, std::nullopt);
  const Restore unit(expander_.unit, running.unit.get());
  const Restore origin(state.origin, running.unit->origin);
  const Restore profiled(profile::function, &command.name);
  state::VariableScope locals(state.variables);
  const Flow flow = run(*running.body, mode.not_last());
  if (is_ending(flow)) [[unlikely]]
    locals.abandon();
  if (state.options_to_restore) [[unlikely]]
    state.options = *state.options_to_restore;
  return flow == Flow::return_from_call ? Flow::next : flow;
}

}  // namespace spry::exec
