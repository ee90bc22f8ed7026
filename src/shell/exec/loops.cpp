#include "shell/exec/loops.hpp"

#include "base/restore.hpp"
#include "shell/exec/pulse.hpp"
#include "shell/exec/traps.hpp"
#include "shell/exec/walker.hpp"

namespace spry::exec {

/// Takes the break or continue that is meant for the innermost loop. True for a continue.
bool LoopRunner::takes_jump(Flow& flow) {
  if (flow != Flow::break_loop && flow != Flow::continue_loop) return false;
  if (--state.loops_to_leave > 0) return false;
  return std::exchange(flow, Flow::next) == Flow::continue_loop;
}

/// Ends a turn. Traps run here too, since a turn need not complete any command.
bool LoopRunner::goes_on(Flow& flow) {
  if (flow != Flow::next && !takes_jump(flow)) return false;
  pulse.tick();
  flow = traps.run_pending();
  return flow == Flow::next || takes_jump(flow);
}

[[gnu::noinline]] Flow LoopRunner::run(const syntax::Loop& node, Mode mode) {
  const Restore depth(state.loops.depth, state.loops.depth + 1);
  int body_status = 0;
  Flow flow = Flow::next;
  do {
    flow = walker.run(*node.condition, Mode::condition());
    if (flow != Flow::next) continue;
    if ((state.status == 0) == node.until) {
      state.status = body_status;
      break;
    }
    flow = walker.run(*node.body, mode);
    body_status = state.status;
  } while (goes_on(flow));
  return flow;
}

[[gnu::noinline]] Flow LoopRunner::run(const syntax::ForLoop& node, Mode mode) {
  state.line = node.line;
  const ArenaScope temporaries(arena);
  expand::Fields items;
  {
    expand::Expander::FieldList fields(expander);
    for (const syntax::Word& word : node.words) {
      if (!fields.add(word)) return traps.fail_expansion();
    }
    items = fields.finish();
  }
  if (const Flow flow = traps.run_pending(); flow != Flow::next) return flow;
  if (node.resolved == nullptr) node.resolved = &state.variables[node.name];
  auto& variable = *static_cast<state::Variable*>(node.resolved);
  if (items.empty()) state.status = 0;
  const Restore depth(state.loops.depth, state.loops.depth + 1);
  Flow flow = Flow::next;
  for (const std::string_view item : items) {
    if (!expander.assign(variable, item)) return traps.fail_expansion();
    flow = walker.run(*node.body, mode);
    if (!goes_on(flow)) break;
  }
  return flow;
}

}  // namespace spry::exec
