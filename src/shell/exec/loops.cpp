#include "shell/exec/loops.hpp"

#include <algorithm>

#include "base/restore.hpp"
#include "shell/exec/conditions.hpp"
#include "shell/exec/menu.hpp"
#include "shell/exec/pulse.hpp"
#include "shell/exec/traps.hpp"
#include "shell/exec/walker.hpp"
#include "shell/expand/assignments.hpp"
#include "shell/state/name_sweeper.hpp"

namespace spry::exec {

/// A loop's lifetime.
struct LoopRunner::Turns {
  explicit Turns(state::State& state)
      : depth(state.loops.depth, state.loops.depth + 1), sweeper(state) {}

  Restore<std::uint32_t> depth;
  state::NameSweeper sweeper;
};

/// Takes the break or continue that is meant for the innermost loop. True for a continue.
bool LoopRunner::takes_jump(Flow& flow) {
  if (flow != Flow::break_loop && flow != Flow::continue_loop) return false;
  if (--state.loops_to_leave > 0) return false;
  return std::exchange(flow, Flow::next) == Flow::continue_loop;
}

/// Ends a turn. Traps run here too, since a turn need not complete any command.
bool LoopRunner::goes_on(Turns& turns, Flow& flow) {
  if (flow != Flow::next && !takes_jump(flow)) return false;
  pulse.tick();
  turns.sweeper.turn(state);
  flow = traps.run_pending();
  return flow == Flow::next || takes_jump(flow);
}

[[gnu::noinline]] Flow LoopRunner::run(const syntax::Loop& node, Mode mode) {
  Turns turns(state);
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
  } while (goes_on(turns, flow));
  return flow;
}

/// False, with `flow` set, if the loop cannot start.
bool LoopRunner::expand_items(const syntax::ForLoop& node, expand::Fields& items, Flow& flow) {
  state.line = node.line;
  running.mode = {};
  if (node.variable == nullptr) [[unlikely]] {
    if (!is_name(node.name)) {
      io::report(state, io, {"`", node.name, "': not a valid identifier"});
      state.status = 1;
      return false;
    }
    node.variable = &state.variables.pinned(node.name, *expander.unit);
  }
  expand::Expander::FieldList fields(expander);
  const bool is_expanded =
      std::ranges::all_of(node.words, [&](const auto& word) { return fields.add(word); });
  flow = is_expanded ? traps.run_pending() : traps.fail_expansion();
  if (flow != Flow::next) return false;
  items = fields.finish();
  if (items.empty()) state.status = 0;
  return true;
}

/// A nameref is pointed at the item instead.
bool LoopRunner::assign_item(state::Variable& variable, std::string_view item, Flow& flow) {
  if (state.variables.try_assign(variable, item)) return true;
  if (variable.has(state::Variable::nameref)
          ? state.variables.bind_reference(variable, item) ||
                expander.fail({"`", item, "': not a valid identifier"})
          : expand::assign_text(expander, variable, item)) {
    return true;
  }
  flow = expander.failure();
  if (flow == Flow::abandon) flow = Flow::next;
  return false;
}

[[gnu::noinline]] Flow LoopRunner::run(const syntax::ForLoop& node, Mode mode) {
  const ArenaScope temporaries(arena);
  expand::Fields items;
  Flow flow = Flow::next;
  if (!expand_items(node, items, flow)) return flow;
  Turns turns(state);
  for (const std::string_view item : items) {
    if (!state.rules->records_commands || conditions.announce(node, flow)) {
      if (!assign_item(*node.variable, item, flow)) break;
      flow = walker.run(*node.body, mode);
    }
    if (!goes_on(turns, flow)) break;
  }
  return flow;
}

[[gnu::noinline]] Flow LoopRunner::run(const syntax::ArithmeticLoop& node, Mode mode) {
  Turns turns(state);
  Flow flow = Flow::next;
  std::int64_t result = 0;
  int body_status = 0;
  for (const syntax::Expression* next = &node.start;
       conditions.evaluate(node, *next, result, flow) &&
       conditions.evaluate(node, node.condition, result, flow);
       next = &node.step) {
    if (result == 0) {
      state.status = body_status;
      break;
    }
    flow = walker.run(*node.body, mode);
    body_status = state.status;
    if (!goes_on(turns, flow)) break;
  }
  return flow;
}

Flow LoopRunner::run_select(const syntax::ForLoop& node, Mode mode) {
  const ArenaScope temporaries(arena);
  expand::Fields items;
  Flow flow = Flow::next;
  if (!conditions.announce(node, flow) || !expand_items(node, items, flow) || items.empty())
    return flow;
  Turns turns(state);
  for (bool shows_menu = true;; shows_menu = state.variables.get("REPLY").value_or("-").empty()) {
    const std::optional<std::string_view> choice = ask_for_choice(state, io, items, shows_menu);
    if (!choice) {
      state.status = 1;
      return traps.run_pending();
    }
    if (!assign_item(*node.variable, *choice, flow)) return flow;
    flow = walker.run(*node.body, mode);
    if (!goes_on(turns, flow)) return flow;
  }
}

}  // namespace spry::exec
