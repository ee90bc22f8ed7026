// bash's export and readonly.

#include "shell/builtins/declare.hpp"
#include "shell/builtins/declarer.hpp"
#include "shell/builtins/support.hpp"
#include "shell/builtins/variable_lists.hpp"
#include "shell/state/functions.hpp"

namespace spry::builtins {
namespace {

/// Gives one attribute to variables or functions, in whatever scope they are.
class Marker {
 public:
  Marker(Context& context, state::Variable::Attributes attribute)
      : context_(context), variables_(context.state.variables), attribute_(attribute) {}

  Result run(Arguments arguments) {
    OptionReader options(context_, arguments, "aAfnp");
    bool marks_functions = false;
    while (const char letter = options.next()) {
      marks_functions |= letter == 'f';
      removes_ |= letter == 'n';
      if (letter == 'a') kind_ = Variable::indexed;
      if (letter == 'A' && kind_ == 0) kind_ = Variable::associative;
    }
    if (options.failed()) return special_error();
    if (options.operands().empty()) {
      marks_functions ? list_functions(context_, function_attribute(), false, true)
                      : list_declarations(context_, attribute_, kind_, true);
    }
    int status = 0;
    for (const std::string_view word : options.operands()) {
      if (marks_functions ? mark_function(word) : mark_variable(word)) continue;
      if (flow_ != state::Flow::next) return {context_.state.status, flow_};
      status = 1;
    }
    const bool is_fatal =
        has_failed_to_assign_ && context_.state.rules->special_builtins_are_strict;
    return {status, is_fatal ? state::Flow::error : state::Flow::next};
  }

 private:
  using Variable = state::Variable;

  bool exports() const { return attribute_ == Variable::exported; }
  state::Command::Attributes function_attribute() const {
    return exports() ? state::Command::exported : state::Command::readonly;
  }

  bool mark_function(std::string_view name) {
    state::Command* command = context_.state.commands.find(name);
    if (command == nullptr || command->function().body == nullptr) {
      context_.complain({name, ": not a function"});
      return false;
    }
    if (removes_) {
      if (exports()) change_function_attributes(context_.state, *command, 0, function_attribute());
    } else if (exports() && name.find_first_of("/=") != std::string_view::npos) {
      context_.complain({name, ": cannot export"});
      return false;
    } else {
      change_function_attributes(context_.state, *command, function_attribute(), 0);
    }
    return true;
  }

  bool mark_variable(std::string_view text) {
    const auto word = DeclaredWord::parse(text);
    if (!word || !word->subscript.empty()) {
      refuse_identifier(context_, word ? concatenate({word->name, word->subscript}) : text);
      has_failed_to_assign_ |= word && word->value;
      return false;
    }
    Variable& named = variables_.named(word->name);
    const bool has_assigned = !word->value || assign_first(named, *word);
    has_failed_to_assign_ |= !has_assigned;
    const auto [variable, subscript] = variables_.resolve(named);
    if (!subscript.empty()) {
      refuse_identifier(context_, concatenate({variable->name, "[", subscript, "]"}));
    } else if (variable == nullptr) {
      io::report(context_.state, context_.io,
                 {"warning: ", word->name, ": circular name reference"});
    } else if (variable->has(Variable::nameref)) {
      return has_assigned;  // It stands for nothing yet.
    } else if (!removes_) {
      if (!variable->exists() && context_.state.options.has(state::Option::allexport))
        variables_.mark_exported(*variable);
      variables_.change_attributes(*variable, attribute_);
      variables_.keep_temporary(*variable);
    } else if (exports() && variable->is_exported()) {
      variables_.change_attributes(*variable, Variable::declared, attribute_);
    }
    return has_assigned;
  }

  bool assign_first(Variable& named, const DeclaredWord& word) {
    if (kind_ != 0) {
      const DeclareOptions options{.on = kind_, .global = true, .prefers_local = true};
      Declarer declarer(context_, options);
      const bool succeeded = declarer.declare(word);
      flow_ = declarer.flow();
      return succeeded;
    }
    if (const Variable* target = variables_.resolve(named).variable;
        target != nullptr && target->is_readonly()) {
      if (!context_.expander.object({target->name, ": readonly variable"})) {
        context_.expander.failure();
        flow_ = state::Flow::exit;
      }
      return false;
    }
    if (expand::assign_text(context_.expander, named, *word.value, word.appends)) return true;
    flow_ = context_.expander.failure_of_command();
    return false;
  }

  Context& context_;
  state::Variables& variables_;
  const Variable::Attributes attribute_;
  Variable::Attributes kind_ = 0;
  bool removes_ = false;
  bool has_failed_to_assign_ = false;
  state::Flow flow_ = state::Flow::next;
};

}  // namespace

Result run_bash_export(Context& context, Arguments arguments) {
  return Marker(context, state::Variable::exported).run(arguments);
}

Result run_bash_readonly(Context& context, Arguments arguments) {
  return Marker(context, state::Variable::readonly).run(arguments);
}

}  // namespace spry::builtins
