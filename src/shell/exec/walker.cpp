#include "shell/exec/walker.hpp"

#include "base/stack_guard.hpp"
#include "shell/exec/calls.hpp"
#include "shell/exec/loops.hpp"
#include "shell/exec/pipelines.hpp"
#include "shell/exec/redirections.hpp"
#include "shell/exec/simple.hpp"
#include "shell/exec/traps.hpp"

namespace spry::exec {

using syntax::NodeKind;

Flow Walker::run(const syntax::Node& node, Mode mode) {
  if (node.kind == NodeKind::simple)
    return traps.conclude(simple.run(node.as<syntax::Simple>(), mode), mode);
  return run_compound(node, mode);
}

Flow Walker::run_compound(const syntax::Node& node, Mode mode) {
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
      return traps.conclude(pipelines.run_in_background(node.as<syntax::Wrapper>()), mode);
    case NodeKind::pipeline:
      return traps.conclude(pipelines.run(node, node.as<syntax::Pipeline>().stages, mode), mode);
    case NodeKind::simple: return run(node, mode);
    case NodeKind::negation: break;
  }
  const Flow flow = run(*node.as<syntax::Wrapper>().body, Mode::condition());
  if (flow == Flow::next) state.status = state.status == 0 ? 1 : 0;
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

/// Gives the number of items if none matches.
bool Walker::find_case_item(const syntax::CaseClause& node, std::size_t& index) {
  const ArenaScope temporaries(arena);
  std::string_view subject;
  if (!expander.text(node.subject, subject)) return false;
  bool subject_is_safe = false;
  for (index = 0; index < node.items.size(); ++index) {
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
  std::size_t first = 0;
  if (!find_case_item(node, first)) return traps.fail_expansion();
  if (const Flow flow = traps.run_pending(); flow != Flow::next) return flow;
  bool has_run = false;
  for (const syntax::CaseClause::Item& item : node.items.subspan(first)) {
    if (item.body != nullptr) {
      if (!item.falls_through) return run(*item.body, mode);
      if (const Flow flow = run(*item.body, mode.not_last()); flow != Flow::next) return flow;
      has_run = true;
    }
    if (!item.falls_through) break;
  }
  if (!has_run) state.status = 0;
  return Flow::next;
}

[[gnu::noinline]] Flow Walker::run_redirected(const syntax::Redirected& node, Mode mode,
                                              Undo undo) {
  // A subshell's redirections are its own: closing one inside must close the file.
  if (node.body->kind == NodeKind::subshell) {
    if (!pipelines.serves_as_subshell(mode)) return pipelines.run_new_subshell(node, node, mode);
    undo = Undo::never;
  }
  state.line = node.line;
  {
    const io::RedirectionScope scope(io);
    const Redirecting result = redirector.apply(node.redirections);
    if (result == Redirecting::expansion_failed) return traps.fail_expansion();
    if (result == Redirecting::done) {
      if (undo == Undo::afterwards) return run(*node.body, mode.not_last());
      io.keep_redirections(scope.mark());
      return run(*node.body, mode);
    }
    state.status = state::status_error;
  }
  return traps.conclude(Flow::next, mode);
}

}  // namespace spry::exec
