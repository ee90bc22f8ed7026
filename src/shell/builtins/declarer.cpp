#include "shell/builtins/declarer.hpp"

#include "shell/state/scopes.hpp"
#include "shell/syntax/fragments.hpp"

namespace spry::builtins {
namespace {

constexpr std::string_view is_readonly_variable = "readonly variable";
constexpr std::string_view is_no_reference = "reference variable cannot be an array";

/// The word, as it applies to what the nameref points at.
DeclaredWord redirected(DeclaredWord word, const state::Reference& reference) {
  word.name = reference.text().substr(0, name_length(reference.text()));
  if (word.subscript.empty()) word.subscript = reference.text().substr(word.name.size());
  return word;
}

bool assigns(const DeclaredWord& word) { return word.value || word.list != nullptr; }

}  // namespace

std::optional<DeclaredWord> DeclaredWord::parse(std::string_view word, bool keys_are_literal) {
  DeclaredWord result{word.substr(0, name_length(word))};
  if (result.name.empty()) return std::nullopt;
  std::size_t end = result.name.size();
  if (end < word.size() && word[end] == '[') {
    end = std::max(end, syntax::reference_length(word));
    if (const std::size_t close = word.find("]=");
        keys_are_literal && close != std::string_view::npos && end == result.name.size())
      end = close + 1;
    result.subscript = word.substr(result.name.size(), end - result.name.size());
  }
  if (end == word.size()) return result;
  result.appends = word[end] == '+';
  end += result.appends ? 1 : 0;
  if (end == word.size() || word[end] != '=') return std::nullopt;
  result.value = word.substr(end + 1);
  return result;
}

void refuse_identifier(Context& context, std::string_view word) {
  context.complain({"`", word, "': not a valid identifier"});
}

bool Declarer::refuse(std::string_view name, std::string_view problem) {
  if (is_expanding_) return context_.expander.reject({name, ": ", problem});
  context_.complain({name, ": ", problem});
  return false;
}

bool Declarer::refuse_target(std::string_view text) {
  context_.complain({"`", text, "': invalid variable name for name reference"});
  return false;
}

bool Declarer::follow_expansion(bool succeeded) {
  if (!succeeded) flow_ = context_.expander.failure_of_command();
  return succeeded;
}

bool Declarer::declare(const DeclaredWord& word) {
  is_expanding_ = word.list != nullptr;
  if (turns_on(Variable::nameref) && !check_reference(word)) return false;
  Variable& variable = variables_.named(word.name);
  if (context_.state.in_function && !options_.global) return declare_local(variable, word);
  return declare_visible(variable, word, 0);
}

bool Declarer::check_reference(const DeclaredWord& word) {
  if (!word.subscript.empty()) {
    return refuse(concatenate({word.name, word.subscript}), is_no_reference);
  }
  const std::string_view target = word.value.value_or("");
  if (target.empty()) return true;
  const bool is_valid = state::is_reference_text(target);
  if (is_valid && same_text(target.substr(0, name_length(target)), word.name)) {
    if (!context_.state.in_function) {
      return refuse(word.name, "nameref variable self references not allowed");
    }
    context_.complain({"warning: ", word.name, ": circular name reference"});
  }
  return is_valid || word.appends || refuse_target(target);
}

bool Declarer::declare_local(Variable& variable, const DeclaredWord& word) {
  if (variables_.is_own_local(variable)) {
    const state::Reference* reference = variable.reference();
    if (reference == nullptr || turns_on(Variable::nameref)) return apply_to_local(variable, word);
    if (turns_off(Variable::nameref)) return end_reference(variable, word);
    if (variables_.resolve(variable).variable == nullptr) return apply(variable, word);
    return declare_local(reference->target(), redirected(word, *reference));
  }
  if (variable.is_readonly() && !variable.is_local()) {
    return refuse(word.name, is_readonly_variable);
  }
  variables_.declare_local(
      variable, options_.inherits || context_.state.options.has(state::Shopt::localvar_inherit));
  // The commonest case by far.
  if ((options_.on | options_.off) == 0 && word.subscript.empty() && word.list == nullptr &&
      (!word.value || (!word.appends && variables_.try_assign(variable, *word.value)))) {
    return true;
  }
  return apply_to_local(variable, word);
}

/// Unlike a global scalar, a local one that is declared as an array loses its value.
bool Declarer::apply_to_local(Variable& variable, const DeclaredWord& word) {
  if ((turns_on(Variable::array) || !word.subscript.empty() || word.list != nullptr) &&
      variable.value().is_set() && !variable.is_readonly() &&
      !context_.state.options.has(state::Shopt::localvar_inherit)) {
    const Variable::Attributes attributes = variable.attributes();
    variables_.unset(variable);
    variables_.change_attributes(variable, attributes | (options_.on & Variable::associative));
    variables_.make_array(variable);
  }
  return apply(variable, word);
}

bool Declarer::declare_visible(Variable& variable, const DeclaredWord& word, int links) {
  std::optional<state::GlobalView> view;
  if (options_.global && !(options_.prefers_local && variables_.is_own_local(variable))) {
    view.emplace(variables_, variable);
  }
  const state::Reference* reference = variable.reference();
  if (reference == nullptr || turns_on(Variable::nameref)) return apply(variable, word);
  if (turns_off(Variable::nameref)) return end_reference(variable, word);
  if (!word.subscript.empty() && word.value) {
    io::report(context_.state, context_.io,
               {"warning: ", word.name, ": removing nameref attribute"});
    variables_.unset(variable);
    return apply(variable, word);
  }
  if (links == state::Variables::longest_chain) {
    io::report(context_.state, context_.io, {"warning: ", word.name, ": circular name reference"});
    return !assigns(word);
  }
  return declare_visible(reference->target(), redirected(word, *reference), links + 1);
}

/// `declare +n`: the rest of the command still applies to the target.
bool Declarer::end_reference(Variable& variable, const DeclaredWord& word) {
  if (variable.is_readonly()) return refuse(word.name, is_readonly_variable);
  DeclareOptions rest = options_;
  rest.off &= ~Variable::nameref;
  bool succeeded = true;
  if ((rest.on | rest.off) != 0 || assigns(word)) {
    Declarer inner(context_, rest);
    succeeded = inner.declare_visible(variable, word, 0);
    flow_ = inner.flow_;
  }
  variables_.change_attributes(variable, 0, Variable::nameref);
  return succeeded;
}

bool Declarer::check_change(Variable& variable, const DeclaredWord& word) {
  if (turns_on(Variable::nameref)) {
    if (variable.is_array()) return refuse(word.name, is_no_reference);
    const state::Value& old = variable.value();
    if (!word.value && old.is_set() && !state::is_reference_text(old.text())) {
      return refuse_target(old.text());
    }
  } else if (variable.has(Variable::nameref) && variable.is_local() &&
             !turns_off(Variable::nameref) && word.value && !turns_on(Variable::array) &&
             word.subscript.empty() && !state::is_reference_text(*word.value)) {
    return refuse_target(*word.value);
  }
  if (variable.is_readonly() &&
      (assigns(word) || turns_on(Variable::nameref) || turns_off(Variable::readonly))) {
    return refuse(word.name, is_readonly_variable);
  }
  if (turns_off(variable.attributes() & Variable::array)) {
    return refuse(word.name, "cannot destroy array variables in this way");
  }
  if (turns_on(Variable::indexed) &&
      (variable.has(Variable::associative) || turns_on(Variable::associative))) {
    return refuse(word.name, "cannot convert associative to indexed array");
  }
  if (turns_on(Variable::associative) && variable.has(Variable::indexed)) {
    return refuse(word.name, "cannot convert indexed to associative array");
  }
  return true;
}

bool Declarer::apply(Variable& variable, const DeclaredWord& word) {
  if (!check_change(variable, word)) return false;
  const bool was_array = variable.is_array();
  const bool existed = variable.is_local() || variable.is_set() ||
                       (variable.exists() && turns_on(Variable::nameref));
  Variable::Attributes on = options_.on & ~(Variable::readonly | Variable::nameref);
  Variable::Attributes off = options_.off;
  if (!was_array && (!word.subscript.empty() || word.list != nullptr)) on |= Variable::indexed;
  if (turns_on(Variable::associative)) on &= ~Variable::indexed;
  const bool refers = turns_on(Variable::nameref) && (on & Variable::array) == 0;
  if (refers) off |= (Variable::integer | Variable::any_case) & ~on;
  if (refers && !word.value) on |= Variable::nameref;
  if (!assigns(word) && !variable.is_local()) on |= Variable::declared;
  if (!variable.exists() && ((on & Variable::array) == 0) &&
      context_.state.options.has(state::Option::allexport))
    on |= Variable::exported;
  if ((on | off) != 0) variables_.change_attributes(variable, on, off);

  bool succeeded = true;
  if (word.value && (refers || variable.has(Variable::nameref))) {
    succeeded = give_reference(variable, word);
    if (!succeeded && !existed) variables_.unset(variable);
    if (!succeeded) return false;
  } else if (assigns(word)) {
    succeeded = follow_expansion(give_value(variable, word, was_array));
  }
  if (turns_on(Variable::readonly) && !turns_off(Variable::readonly)) {
    variables_.mark_readonly(variable);
  }
  if (turns_on(Variable::readonly | Variable::exported)) variables_.keep_temporary(variable);
  return succeeded;
}

bool Declarer::give_reference(Variable& variable, const DeclaredWord& word) {
  std::string_view target = *word.value;
  std::string joined;
  if (word.appends) {
    const state::Reference* old = variable.reference();
    target = joined = concatenate({old != nullptr ? old->text() : variable.value().text(), target});
    if (same_text(target.substr(0, name_length(target)), word.name) && !variable.is_local()) {
      return refuse(word.name, "nameref variable self references not allowed");
    }
  }
  if (variable.has(Variable::integer)) return false;  // The number would be no name.
  if (variables_.bind_reference(variable, target)) {
    if (variables_.is_own_local(variable) && target == word.name)
      variables_.refer_to_global(variable);
    return true;
  }
  refuse_identifier(context_, *word.value);
  return false;
}

bool Declarer::give_value(Variable& variable, const DeclaredWord& word, bool was_array) {
  expand::Expander& expander = context_.expander;
  if (word.list != nullptr) return expand::store_list(expander, variable, *word.list, word.appends);
  const std::string_view text = *word.value;
  const bool may_be_list = turns_on(Variable::array) || (was_array && word.subscript.empty());
  if (may_be_list && text.starts_with('(') && text.ends_with(')')) {
    expand::List list;
    return expand::expand_list(expander, text, variable.has(Variable::associative), list) &&
           expand::store_list(expander, variable, list, word.appends);
  }
  if (word.subscript.empty()) return expand::assign_text(expander, variable, text, word.appends);
  const std::string_view element = expander.arena().copy(concatenate({word.name, word.subscript}));
  return expand::assign_to_name(expander, element, text, word.appends);
}

}  // namespace spry::builtins
