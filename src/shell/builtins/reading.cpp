#include "shell/builtins/reading.hpp"

#include <cerrno>
#include <climits>

#include "shell/builtins/support.hpp"
#include "shell/expand/assignments.hpp"
#include "sys/error.hpp"

namespace spry::builtins {

std::optional<int> parse_open_descriptor(Context& context, std::string_view text) {
  const auto number = parse_padded(text);
  if (!number || *number < 0 || *number > INT_MAX) {
    context.complain({text, ": invalid file descriptor specification"});
    return std::nullopt;
  }
  if (context.io.is_open(static_cast<int>(*number))) return static_cast<int>(*number);
  context.complain({Decimal(*number), ": invalid file descriptor: ", sys::error_text(EBADF)});
  return std::nullopt;
}

state::Variable* prepare_array(Context& context, std::string_view name, bool clears) {
  context.expander.fail_command();  // For any refusal that says no more.
  state::Variables& variables = context.state.variables;
  if (!is_name(name)) {
    refuse_name(context, name);
    return nullptr;
  }
  const state::Resolved end = variables.resolve(variables.named(name));
  if (end.variable != nullptr && !end.subscript.empty()) {
    refuse_name(context, concatenate({end.variable->name, "[", end.subscript, "]"}));
    return nullptr;
  }
  state::Variable& array = end.variable != nullptr ? *end.variable : variables.named(name);
  if (array.has(state::Variable::associative)) {
    context.complain({name, ": not an indexed array"});
    return nullptr;
  }
  if (clears ? variables.clear_array(array) : variables.make_array(array)) return &array;
  context.expander.refuse_readonly(array);
  return nullptr;
}

bool store_in_array(Context& context, state::Variable& array, std::int64_t index,
                    std::string_view text) {
  if (array.has(state::Variable::integer)) {
    return expand::assign_text(context.expander, {&array, expand::Reference::Kind::index, index},
                               text);
  }
  return context.state.variables.assign_element(array, index, state::Element(text)) ||
         context.expander.refuse_readonly(array);
}

}  // namespace spry::builtins
