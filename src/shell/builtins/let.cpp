#include "shell/builtins/declare.hpp"
#include "shell/builtins/help.hpp"
#include "shell/builtins/support.hpp"
#include "shell/expand/arithmetic.hpp"

namespace spry::builtins {

Result run_let(Context& context, Arguments arguments) {
  if (asks_for_help(arguments)) return show_help(context);
  const Arguments expressions = operands_of(arguments);
  if (expressions.empty()) context.complain({"expression expected"});
  std::int64_t result = 0;
  for (const std::string_view expression : expressions) {
    if (expand::evaluate(context.expander, expression, result, "let")) continue;
    const state::Flow flow = context.expander.failure_of_builtin();
    return {context.state.status, flow};
  }
  return result != 0 ? 0 : 1;
}

}  // namespace spry::builtins
