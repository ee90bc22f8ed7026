#include "shell/exec/walker.hpp"

#include "base/restore.hpp"
#include "base/stack_guard.hpp"
#include "shell/exec/calls.hpp"
#include "shell/exec/conditions.hpp"
#include "shell/exec/exits.hpp"
#include "shell/exec/loops.hpp"
#include "shell/exec/pipelines.hpp"
#include "shell/exec/redirections.hpp"
#include "shell/exec/simple.hpp"
#include "shell/exec/stopwatch.hpp"
#include "shell/exec/traps.hpp"
#include "shell/expand/unsplit.hpp"

namespace spry::exec {

using syntax::NodeKind;

namespace {

bool is_final(const syntax::CaseClause::Item& item) {
  return !item.falls_through && !item.tests_next;
}

/// A list has no failure of its own, and would pass the mode on to its last command.
Mode mode_after_negation(const syntax::Node& body) {
  if (body.braces != 0 || body.kind == NodeKind::conditional || body.kind == NodeKind::case_clause)
    return {};
  return body.kind == NodeKind::timed ? Mode::condition() : Mode().spared();
}

}  // namespace

Flow Walker::run(const syntax::Node& node, Mode mode) {
  if (node.kind == NodeKind::simple)
    return traps.conclude(simple.run(node.as<syntax::Simple>(), mode), mode, true);
  if (node.kind == NodeKind::sequence && !stack_is_low())
    return run_sequence(node.as<syntax::Sequence>(), mode);
  return run_compound(node, mode);
}

[[gnu::noinline]] Flow Walker::run_compound(const syntax::Node& node, Mode mode) {
  if (stack_is_low()) [[unlikely]]
    return on_fresh_stack([this, &node, mode] { return run(node, mode); });
  switch (node.kind) {
    case NodeKind::sequence: return run_sequence(node.as<syntax::Sequence>(), mode);
    case NodeKind::and_or: return run_and_or(node.as<syntax::AndOr>(), mode);
    case NodeKind::conditional: return run_conditional(node.as<syntax::Conditional>(), mode);
    case NodeKind::loop: return loops.run(node.as<syntax::Loop>(), mode.not_last());
    case NodeKind::for_loop: return loops.run(node.as<syntax::ForLoop>(), mode.not_last());
    case NodeKind::case_clause: return run_case(node.as<syntax::CaseClause>(), mode);
    case NodeKind::redirected: return run_redirected(node.as<syntax::Redirected>(), mode);
    case NodeKind::function_definition: return calls.define(node.as<syntax::FunctionDefinition>());
    case NodeKind::subshell: return pipelines.run_subshell(node.as<syntax::Wrapper>(), mode);
    case NodeKind::background:
      return traps.conclude(pipelines.run_in_background(node.as<syntax::Wrapper>(), mode), mode);
    case NodeKind::pipeline: return pipelines.run_pipeline(node.as<syntax::Pipeline>(), mode);
    case NodeKind::simple: return run(node, mode);
    case NodeKind::arithmetic:
      return traps.conclude(conditions.run(node.as<syntax::ArithmeticCommand>()), mode);
    case NodeKind::test:
      return traps.conclude(conditions.run(node.as<syntax::TestCommand>(), mode), mode);
    case NodeKind::arithmetic_loop:
      return loops.run(node.as<syntax::ArithmeticLoop>(), mode.not_last());
    case NodeKind::select_loop:
      return loops.run_select(node.as<syntax::ForLoop>(), mode.not_last());
    case NodeKind::timed: return run_timed(node.as<syntax::Timed>(), mode);
    case NodeKind::coprocess:
      return traps.conclude(pipelines.run_coprocess(node.as<syntax::Coprocess>()), mode);
    case NodeKind::substituting:
      return pipelines.run_substituting(node.as<syntax::Wrapper>(), mode);
    case NodeKind::negation: break;
  }
  const syntax::Node& body = *node.as<syntax::Wrapper>().body;
  const bool is_tested = !state.rules->negation_tests_only_under_errexit || mode.is_tested() ||
                         exits_on_failure(state);
  const Flow flow = run(body, is_tested ? Mode::condition() : mode_after_negation(body));
  const bool jumps_in_loop = flow == Flow::break_loop || flow == Flow::continue_loop;
  if (flow == Flow::next || (jumps_in_loop && state.rules->negation_inverts_jumps))
    state.status = state.status == 0 ? 1 : 0;
  return flow;
}

[[gnu::noinline]] Flow Walker::run_sequence(const syntax::Sequence& node, Mode mode) {
  for (const syntax::Node* command : node.commands.first(node.commands.size() - 1)) {
    if (const Flow flow = run(*command, mode.not_last()); flow != Flow::next) return flow;
  }
  return run(*node.commands.back(), mode);
}

[[gnu::noinline]] Flow Walker::run_and_or(const syntax::AndOr& node, Mode mode) {
  for (const syntax::AndOr::Link& link : node.links) {
    if (&link != &node.links.front() && link.after_success != (state.status == 0)) continue;
    if (&link == &node.links.back()) return run(*link.command, mode);
    if (const Flow flow = run(*link.command, Mode::condition()); flow != Flow::next) return flow;
  }
  return Flow::next;
}

[[gnu::noinline]] Flow Walker::run_conditional(const syntax::Conditional& node, Mode mode) {
  for (const syntax::Conditional* clause = &node;;
       clause = &clause->otherwise->as<syntax::Conditional>()) {
    if (const Flow flow = run(*clause->condition, Mode::condition()); flow != Flow::next)
      return flow;
    if (state.status == 0) return run(*clause->consequent, mode);
    if (clause->otherwise == nullptr) break;
    if (clause->otherwise->kind != NodeKind::conditional) return run(*clause->otherwise, mode);
  }
  state.status = 0;
  return Flow::next;
}

/// Looks from `index` on, and gives the number of items if none matches.
bool Walker::find_case_item(const syntax::CaseClause& node, std::string_view& subject,
                            std::size_t& index) {
  bool subject_is_safe = false;
  for (; index < node.items.size(); ++index) {
    for (const syntax::Word& word : node.items[index].patterns) {
      const pattern::Glob* glob = expander.known_pattern(word);
      if (glob == nullptr) {
        if (!std::exchange(subject_is_safe, true)) subject = arena.copy(subject);
        glob = expander.pattern(word);
        if (glob == nullptr) return false;
      }
      if (glob->matches(subject)) return true;
    }
  }
  return true;
}

[[gnu::noinline]] Flow Walker::run_case(const syntax::CaseClause& node, Mode mode) {
  state.line = node.line;
  Flow flow = Flow::next;
  if (state.rules->records_commands && !conditions.announce(node, flow)) return flow;
  const ArenaScope temporaries(arena);
  std::string_view subject;
  std::size_t index = 0;
  if (const expand::UnsplitScope unsplit(state.variables);
      !expander.text(node.subject, subject) || !find_case_item(node, subject, index))
    return traps.fail_expansion();
  if (flow = traps.run_pending(); flow != Flow::next) return flow;
  if (index < node.items.size() && node.items[index].body != nullptr &&
      is_final(node.items[index])) {
    return run(*node.items[index].body, mode);
  }
  return run_case_items(node, subject, index, mode);
}

/// Runs the item at `index`, if any, and those that `;&` and `;;&` lead on to.
Flow Walker::run_case_items(const syntax::CaseClause& node, std::string_view subject,
                            std::size_t index, Mode mode) {
  if (index < node.items.size()) subject = arena.copy(subject);
  bool has_run = false;
  while (index < node.items.size()) {
    const syntax::CaseClause::Item& item = node.items[index++];
    if (item.body != nullptr) {
      if (is_final(item)) return run(*item.body, mode);
      if (const Flow flow = run(*item.body, mode.not_last()); flow != Flow::next) return flow;
      has_run = true;
    }
    if (is_final(item)) break;
    if (item.tests_next && !find_case_item(node, subject, index)) return traps.fail_expansion();
  }
  if (!has_run) state.status = 0;
  return Flow::next;
}

/// bash times parentheses from inside, so their redirections take the report.
Flow Walker::run_timed(const syntax::Timed& node, Mode mode) {
  const syntax::Node& body = *node.body;
  if (body.kind != NodeKind::redirected || body.braces != 0 ||
      !is_in_parentheses(*body.as<syntax::Redirected>().body))
    return run_and_report(body, mode.not_last(), node.is_portable);
  const Restore inside(timed_parentheses_, &node);
  return run(body, mode.not_last());
}

Flow Walker::run_and_report(const syntax::Node& body, Mode mode, bool is_portable) {
  const Stopwatch stopwatch;
  const Flow flow = run(body, mode);
  stopwatch.report(state, io, is_portable);
  return flow;
}

[[gnu::noinline]] Flow Walker::run_redirected(const syntax::Redirected& node, Mode mode,
                                              Undo undo) {
  // A subshell's redirections are its own: closing one inside must close the file.
  const bool is_subshell = is_in_parentheses(*node.body);
  if (is_subshell) {
    if (!pipelines.serves_as_subshell(mode)) return pipelines.run_new_subshell(node, node, mode);
  }
  if (is_subshell || is_whole_stage(state, node)) undo = Undo::never;
  state.line = node.line;
  conditions.begin_head();
  if (state.rules->jobs_keep_redirected_input) pipelines.note_redirections(node, is_subshell);
  {
    io::RedirectionScope scope(io);
    const Redirecting result = redirector.apply(node.redirections);
    if (result == Redirecting::expansion_failed) return traps.fail_expansion();
    if (result == Redirecting::done) {
      if (undo == Undo::afterwards) return exits.leave(scope, run(*node.body, mode.not_last()));
      io.keep_redirections(scope.mark());
      if (timed_parentheses_ != nullptr && timed_parentheses_->body == &node) {
        const Restore loops_outside(state.loops, {});
        return run_and_report(*node.body->as<syntax::Wrapper>().body, mode.not_last(),
                              timed_parentheses_->is_portable);
      }
      return run(*node.body, is_subshell ? mode.last().alone() : mode.last());
    }
    state.status = state.rules->expansion_error_status;
  }
  return traps.conclude(Flow::next, mode);
}

}  // namespace spry::exec
