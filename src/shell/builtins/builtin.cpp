#include "shell/builtins/builtin.hpp"

#include "shell/builtins/support.hpp"

namespace spry::builtins {

Result invoke(const Builtin& builtin, Context& context, Arguments arguments) {
  const OutputScope scope(context);
  context.name = builtin.name;
  Result result = builtin.in(context.state)(context, arguments);
  if (!context.out.empty() && !flush(context) && result.status == 0) result.status = 1;
  return result;
}

void Context::complain(io::Pieces pieces) {
  if (!out.empty()) flush(*this);
  io::report(state, io, {name, ": ", concatenate(pieces)});
}

}  // namespace spry::builtins
