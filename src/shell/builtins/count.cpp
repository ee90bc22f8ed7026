#include "shell/builtins/count.hpp"

#include "shell/builtins/support.hpp"

namespace spry::builtins {

Count read_count(Context& context, Arguments arguments, std::int64_t if_missing) {
  const Arguments operands = operands_of(arguments);
  if (operands.empty()) return {if_missing};
  const std::optional<std::int64_t> value = parse_padded(operands[0]);
  if (value && operands.size() == 1) return {*value};
  if (value) {
    context.complain({"too many arguments"});
    return {0, Result(1, state::Flow::abandon)};
  }
  context.complain({operands[0], ": numeric argument required"});
  return {0, Result(1)};
}

}  // namespace spry::builtins
