// bash's unset.

#include <algorithm>

#include "shell/builtins/declare.hpp"
#include "shell/builtins/declarer.hpp"
#include "shell/builtins/special_variables.hpp"
#include "shell/builtins/support.hpp"
#include "shell/state/functions.hpp"

namespace spry::builtins {
namespace {

/// Whether the word is written as name[...], with the name and the brackets outside quotes.
bool is_written_as_element(const syntax::Word& word, std::string_view name) {
  const auto is_bare = [](const syntax::Part& part) {
    return part.kind == syntax::PartKind::literal && !part.quoted;
  };
  return word.count > 1 && is_bare(*word.first) && is_bare(word.parts().back()) &&
         word.first->text().starts_with(name) &&
         word.first->text().substr(name.size()).starts_with('[') &&
         word.parts().back().text().ends_with(']');
}

class Unsetter {
 public:
  explicit Unsetter(Context& context) : context_(context), variables_(context.state.variables) {}

  Result run(Arguments arguments) {
    OptionReader options(context_, arguments, "fnv");
    while (const char letter = options.next()) {
      (letter == 'f' ? functions_ : letter == 'v' ? variables_only_ : references_) = true;
    }
    if (options.failed()) return special_error();
    if (functions_ && variables_only_) {
      context_.complain({"cannot simultaneously unset a function and a variable"});
      return 1;
    }
    int status = 0;
    for (const std::string_view word : options.operands()) {
      if (unset_word(word)) continue;
      if (flow_ != state::Flow::next) return {context_.state.status, flow_};
      status = 1;
    }
    return status;
  }

 private:
  using Variable = state::Variable;

  bool refuse(std::string_view name, std::string_view problem) {
    context_.complain({name, ": ", problem});
    return false;
  }

  bool unset_word(std::string_view word) {
    if (functions_) return unset_function(word);
    if (is_name(word)) return references_ ? unset_reference(word) : unset_name(word);
    if (Variable* table = references_ ? nullptr : table_with_literal_key(word)) {
      const std::size_t start = name_length(word) + 1;
      const std::string_view key = word.substr(start, word.size() - start - 1);
      return may_unset(*table) && variables_.unset_element(*table, key);
    }
    if (!references_ && expand::is_reference(context_.expander, word)) return unset_element(word);
    if (!variables_only_) return unset_function(word);
    refuse_identifier(context_, word);
    return false;
  }

  /// The key of `unset table[$key]` is not expanded a second time, whatever it holds.
  Variable* table_with_literal_key(std::string_view word) {
    const std::string_view name = word.substr(0, name_length(word));
    Variable* named = state::is_reference_text(word) ? variables_.find(name) : nullptr;
    Variable* table = named != nullptr ? variables_.resolve(*named).variable : nullptr;
    if (table == nullptr || !table->has(Variable::associative)) return nullptr;
    const auto names_it = [&](const auto& each) { return is_written_as_element(each, name); };
    return std::ranges::any_of(context_.words, names_it) ? table : nullptr;
  }

  bool unset_function(std::string_view name) {
    state::Command* command = context_.state.commands.find(name);
    return command == nullptr || command->function().body == nullptr ||
           state::define_function(context_.state, *command, {}) ||
           refuse(name, "cannot unset: readonly function");
  }

  bool may_unset(const Variable& variable) {
    if (variable.is_readonly()) return refuse(variable.name, "cannot unset: readonly variable");
    return !is_permanent(variable) || refuse(variable.name, "cannot unset");
  }

  bool unset_whole(Variable& variable) { return may_unset(variable) && variables_.unset(variable); }

  bool unset_reference(std::string_view name) {
    Variable* variable = variables_.find(name);
    if (variable == nullptr) return true;
    return variable->has(Variable::nameref) ? unset_whole(*variable) : may_unset(*variable);
  }

  bool unset_name(std::string_view name) {
    Variable* named = variables_.find(name);
    if (named == nullptr || !named->exists()) {
      if (named != nullptr) variables_.unset(*named);  // An option may follow it.
      return variables_only_ || unset_function(name);
    }
    const auto [variable, subscript] = variables_.resolve(*named);
    if (subscript.empty()) return unset_whole(variable != nullptr ? *variable : *named);
    if (!variable->is_array() && subscript != "0") return true;
    return unset_element(
        context_.expander.arena().copy(concatenate({variable->name, "[", subscript, "]"})));
  }

  bool unset_element(std::string_view word) {
    using Kind = expand::Reference::Kind;
    const std::string_view name = word.substr(0, name_length(word));
    Variable* named = variables_.find(name);
    const Variable* whole = named != nullptr ? variables_.resolve(*named).variable : nullptr;
    if (whole == nullptr || !whole->exists()) return true;
    if (!may_unset(*whole)) return false;
    expand::Reference target;
    if (!expand::resolve_reference(context_.expander, word, target)) {
      flow_ = context_.expander.failure_of_command();
      return false;
    }
    Variable& variable = *target.variable;
    if (variable.has(Variable::associative)) return variables_.unset_element(variable, target.key);
    if (!variable.is_array()) {
      if (target.kind == Kind::index && target.index == 0) return variables_.unset(variable);
      return refuse(variable.name, "not an array variable");
    }
    if (target.kind == Kind::every) return !variable.is_set() || variables_.clear_array(variable);
    if (target.index < 0) return refuse(word.substr(name.size()), "bad array subscript");
    return variables_.unset_element(variable, target.index);
  }

  Context& context_;
  state::Variables& variables_;
  bool functions_ = false;
  bool variables_only_ = false;
  bool references_ = false;
  state::Flow flow_ = state::Flow::next;
};

}  // namespace

Result run_bash_unset(Context& context, Arguments arguments) {
  return Unsetter(context).run(arguments);
}

}  // namespace spry::builtins
