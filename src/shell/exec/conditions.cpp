#include "shell/exec/conditions.hpp"

#include "shell/exec/test_command.hpp"
#include "shell/exec/tracing.hpp"
#include "shell/exec/traps.hpp"
#include "shell/expand/arithmetic.hpp"
#include "shell/profile/hooks.hpp"
#include "shell/syntax/listing.hpp"

namespace spry::exec {

bool Conditions::announce(const syntax::Node& command, Flow& flow) {
  state.line = command.line;
  begin_head();
  if (tracer.wants_detail()) [[unlikely]] {
    const std::string heading = syntax::command_heading(command);
    tracer.show(std::string_view(heading).substr(0, heading.find_last_not_of(' ') + 1));
  }
  return traps.announce(command, flow);
}

bool Conditions::evaluate(const syntax::Node& command, const syntax::Expression& expression,
                          std::int64_t& result, Flow& flow) {
  state.line = command.line;
  begin_head();
  profile::command_starts();
  const bool is_clause = command.kind == syntax::NodeKind::arithmetic_loop;
  if (!traps.announce(command, flow, is_clause ? &expression : nullptr)) return false;
  const ArenaScope temporaries(arena);
  if (tracer.wants_detail() ? tracer.evaluate(expression, result)
                            : expand::evaluate(expander, expression, result, "(("))
    return true;
  flow = expander.failure_of_command();
  return false;
}

Flow Conditions::run(const syntax::ArithmeticCommand& node) {
  Flow flow = Flow::next;
  if (std::int64_t result = 0; evaluate(node, node.expression, result, flow))
    state.status = result != 0 ? 0 : 1;
  state.recent.end_command(state.status);
  return flow;
}

Flow Conditions::run(const syntax::TestCommand& node, Mode mode) {
  state.line = node.line;
  running.mode = mode;
  profile::command_starts();
  Flow flow = Flow::next;
  if (!traps.announce(node, flow)) return flow;
  const ArenaScope temporaries(arena);
  flow = run_test_command(*node.test, expander, io, tracer);
  state.recent.end_command(state.status);
  return flow;
}

}  // namespace spry::exec
