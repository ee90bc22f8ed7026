// bash's caller.

#include "shell/builtins/all.hpp"
#include "shell/builtins/help.hpp"
#include "shell/builtins/support.hpp"

namespace spry::builtins {

Result run_caller(Context& context, Arguments arguments) {
  if (asks_for_help(arguments)) return show_help(context);
  const state::Frame* frame = context.state.frame;
  if (frame == nullptr) return 1;
  const Arguments operands = operands_of(arguments);
  if (operands.empty()) {
    print(context, {Decimal(frame->call_line), " ",
                    frame->caller != nullptr ? frame->caller->file : "NULL", "\n"});
    return 0;
  }
  const std::optional<std::int64_t> depth = parse_padded(operands[0]);
  if (!depth || *depth < 0) return fail_with_usage(context, {operands[0], ": invalid number"});
  for (std::int64_t i = 0; i < *depth && frame != nullptr; ++i) frame = frame->caller;
  if (frame == nullptr || frame->caller == nullptr) return 1;
  print(context,
        {Decimal(frame->call_line), " ", frame->caller->name, " ", frame->caller->file, "\n"});
  return 0;
}

}  // namespace spry::builtins
