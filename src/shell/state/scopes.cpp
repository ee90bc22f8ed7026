// The part of Variables that deals with locals. A variable always holds its innermost binding; the
// ones that this hides lie on one stack, each with a link to the next.

#include "shell/state/scopes.hpp"

#include <algorithm>

#include "shell/state/variables.hpp"

namespace spry::state {

void Variables::make_local(Variable& variable) {
  prepare_change(variable);
  save(variable, locals_);
  variable.hidden_ = static_cast<std::uint32_t>(locals_.size());
}

/// Gives the variable a binding without a value, and with only the `kept` attributes.
void Variables::hide(Variable& variable, Variable::Attributes kept) {
  // `getopts` goes on where it was once the function's own OPTIND has gone.
  if (variable.role_ == Variable::Role::getopts) hide(getopts_place(), 0);
  prepare_change(variable);
  Saved& saved = locals_.emplace_back();
  saved.variable = &variable;
  saved.saved_at_depth = depth_;
  variable.value_.give_to(saved.value);
  saved.hidden = std::exchange(variable.hidden_, static_cast<std::uint32_t>(locals_.size()));
  if (variable.attributes_ == 0) return;
  saved.compound = std::move(variable.compound_);
  saved.attributes = variable.attributes_;
  variable.attributes_ &= kept | Variable::has_role;
  reset_dependent_settings(variable);
}

void Variables::declare_local(Variable& variable, bool inherits) {
  if (is_own_local(variable)) return;
  if (!inherits && !is_temporary(variable)) return hide(variable, Variable::exported);
  hide(variable, static_cast<Variable::Attributes>(~(Variable::nameref | Variable::propagates)));
  const Saved& outer = locals_.back();
  if (outer.value.is_set()) variable.value_.set(outer.value.text());
  if (!outer.compound || variable.has(Variable::computed)) return;
  if (variable.has(Variable::indexed)) {
    adopt(variable, new IndexedArray(static_cast<IndexedArray&>(*outer.compound)));
  } else if (variable.has(Variable::associative)) {
    adopt(variable, new AssociativeArray(static_cast<AssociativeArray&>(*outer.compound)));
  } else {
    variable.value_.set(static_cast<Reference&>(*outer.compound).text());
  }
}

/// The global binding moves to a variable that no script can name, until the function returns.
void Variables::refer_to_global(Variable& variable) {
  if (variable.role_ != Variable::Role::none || variable.special_ != 0) return;
  Variable& stand_in = (*this)[concatenate({variable.name, " (global)"})];
  const bool is_lent = std::ranges::any_of(
      locals_, [&](const Saved& saved) { return saved.is_loan && saved.variable == &stand_in; });
  if (!is_lent) {
    const std::uint32_t position = global_position(variable);
    locals_.push_back({.variable = &stand_in, .hidden = position, .is_loan = true});
    exchange_with_hidden(stand_in, position);
  }
  adopt(variable, new Reference(variable.name, stand_in));
}

void Variables::end_loan(const Saved& loan) {
  if (locals_[loan.hidden - 1].variable != nullptr) {
    return exchange_with_hidden(*loan.variable, loan.hidden);
  }
  // `unset -n` has uncovered the global variable meanwhile.
  Variable& stand_in = *loan.variable;
  Variable& global = named(stand_in.name.substr(0, name_length(stand_in.name)));
  prepare_change(stand_in);
  prepare_change(global);
  if (!global.exists()) {
    std::swap(global.value_, stand_in.value_);
    std::swap(global.compound_, stand_in.compound_);
    std::swap(global.attributes_, stand_in.attributes_);
    invalidate_dependents(global);
  }
  stand_in.attributes_ &= ~Variable::readonly;
  unset(stand_in);
}

bool Variables::assign_temporarily(Variable& variable, std::string_view text, bool appends) {
  const auto [end, subscript] = resolve(variable);
  Variable& target = end != nullptr && subscript.empty() ? *end : variable;
  if (target.is_readonly()) return false;
  Value fresh;
  const Value* old = appends ? value_of(target) : nullptr;
  if (std::int64_t sum = 0, more = 0; old != nullptr && target.has(Variable::integer) &&
                                      old->integer(sum) && parse_canonical(text, more)) {
    fresh.set(static_cast<std::int64_t>(static_cast<std::uint64_t>(sum) +
                                        static_cast<std::uint64_t>(more)));
  } else {
    fresh.set(old != nullptr ? old->text() : text);
    if (old != nullptr) fresh.append(text);
  }
  hide(target, 0);
  locals_.back().is_for_command = true;
  if (target.role_ == Variable::Role::getopts) locals_.end()[-2].is_for_command = true;
  mark_exported(target);
  target.value_ = std::move(fresh);
  if (target.role_ == Variable::Role::posix) follow_posix_variable(true);
  follow_option_variable(target);
  return true;
}

void Variables::keep_temporary(Variable& variable) {
  if (is_temporary(variable)) change_attributes(variable, Variable::propagates);
}

void Variables::restore_local() {
  Saved& saved = locals_.back();
  if (saved.is_loan) [[unlikely]] {
    end_loan(saved);
  } else if (Variable* variable = saved.variable) [[likely]] {
    restore(saved);
    if (variable->role_ != Variable::Role::none) [[unlikely]]
      follow_restored(*variable);
  }
  locals_.pop_back();
}

void Variables::follow_restored(const Variable& variable) {
  reset_dependent_settings(variable);
  if (variable.role_ == Variable::Role::posix) follow_posix_variable(variable.is_set());
  follow_option_variable(variable);
}

/// Ends a temporary binding, and gives its value and attributes to the one that it hid.
void Variables::propagate(Saved& saved) {
  Variable& variable = *saved.variable;
  if (variable.value_.is_set() && (saved.attributes & Variable::nameref) == 0) {
    const std::string text(variable.value_.text());
    const Variable::Attributes attributes = variable.attributes_;
    restore(saved);
    assign(variable, std::string_view(text));
    change_attributes(variable, attributes);
  } else {
    variable.hidden_ = saved.hidden;
  }
  if (!is_temporary(variable)) variable.attributes_ &= ~Variable::propagates;
}

void Variables::close_temporaries(std::size_t scope) {
  for (std::size_t position = locals_.size(); position > scope; --position) {
    Saved& saved = locals_[position - 1];
    Variable* variable = saved.variable;
    if (variable == nullptr || !saved.is_for_command) continue;
    if (variable->hidden_ != position) {
      Saved* inner = &locals_[variable->hidden_ - 1];
      while (inner->hidden != position) inner = &locals_[inner->hidden - 1];
      saved.is_for_command = inner->is_for_command;
      *inner = std::move(saved);
      environment_is_stale_ = true;
      drop_entry(*variable);
    } else if (variable->has(Variable::propagates)) {
      propagate(saved);
    } else {
      restore(saved);
      follow_restored(*variable);
    }
    saved = {};
  }
  while (locals_.size() > scope && locals_.back().variable == nullptr) locals_.pop_back();
}

/// The hidden binding at `position`, after recording it if it belongs to an enclosing subshell.
Variables::Saved& Variables::prepare_hidden(std::uint32_t position) {
  Saved& hidden = locals_[position - 1];
  if (hidden.saved_at_depth == depth_) return hidden;
  Saved& old = hidden_journal_.emplace_back(SavedHidden{position, depth_, {}}).binding;
  old = {hidden.variable,      {},
         hidden.compound,      hidden.saved_at_depth,
         hidden.hidden,        hidden.attributes,
         hidden.is_for_command};
  hidden.value.lend_to(old.value);
  hidden.saved_at_depth = depth_;
  return hidden;
}

void Variables::restore_hidden() {
  for (; !hidden_journal_.empty() && hidden_journal_.back().depth == depth_;
       hidden_journal_.pop_back()) {
    SavedHidden& saved = hidden_journal_.back();
    if (saved.position <= locals_.size()) locals_[saved.position - 1] = std::move(saved.binding);
  }
}

/// Ends the innermost binding before its time.
void Variables::uncover(Variable& variable) {
  Saved& hidden = prepare_hidden(variable.hidden_);
  restore(hidden);
  hidden = {.saved_at_depth = depth_};
  follow_restored(variable);
}

std::uint32_t Variables::global_position(const Variable& variable) const {
  std::uint32_t position = variable.hidden_;
  while (position != 0 && locals_[position - 1].hidden != 0)
    position = locals_[position - 1].hidden;
  return position;
}

void Variables::exchange_with_hidden(Variable& variable, std::uint32_t position) {
  prepare_change(variable);
  Saved& hidden = prepare_hidden(position);
  std::swap(variable.value_, hidden.value);
  std::swap(variable.compound_, hidden.compound);
  std::swap(variable.attributes_, hidden.attributes);
  std::swap(variable.hidden_, hidden.hidden);
  invalidate_dependents(variable);
}

std::vector<const Variable*> Variables::own_locals() const {
  std::vector<const Variable*> all = sorted();
  std::erase_if(all, [&](const Variable* variable) { return !is_own_local(*variable); });
  return all;
}

}  // namespace spry::state
