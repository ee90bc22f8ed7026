#include "shell/syntax/effects.hpp"

#include "base/stack_guard.hpp"

namespace spry::syntax {
namespace {

void add_inner_effects(Effects& effects, const Word* word) {
  if (word == nullptr) return;
  const auto find = [&] { return effects_of(word->parts()); };
  const Effects inner = stack_is_low() ? on_fresh_stack(find) : find();
  effects.runs_commands |= inner.runs_commands;
  effects.may_assign |= inner.may_assign;
}

void add_modifier_effects(Effects& effects, Modifier modifier) {
  using enum Modifier;
  effects.computes = true;
  effects.may_assign |= modifier == assign_default || modifier == assign_default_if_empty;
  // The operand of a default may be "$@".
  effects.may_split |= modifier >= use_default && modifier <= use_alternative_unless_empty;
}

void add_extended_effects(Effects& effects, const Part& part) {
  const Extended& form = *part.extended;
  add_modifier_effects(effects, part.modifier);
  // The name that an indirection finds may have any subscript, and a prompt any expansion.
  effects.may_assign |= form.indirection == Extended::Indirection::value || form.transform == 'P';
  effects.runs_commands |= form.transform == 'P';
  effects.may_split |= form.indirection != Extended::Indirection::none;
  if (form.subscript != nullptr) {
    effects.may_assign |= form.subscript->kind == Subscript::Kind::element;
    effects.may_split |= form.subscript->kind == Subscript::Kind::at;
    add_inner_effects(effects, &form.subscript->key);
  }
  const bool slices = part.modifier == Modifier::slice;
  effects.may_assign |= slices;
  add_inner_effects(effects, slices ? form.offset : form.operand);
  add_inner_effects(effects, slices ? form.length : form.replacement);
}

void add_effects(Effects& effects, const Part& part) {
  effects.may_split |= !part.quoted || part.parameter == Parameter::at;
  switch (part.kind) {
    case PartKind::parameter:
      if (part.modifier == Modifier::none) return;
      add_modifier_effects(effects, part.modifier);
      return add_inner_effects(effects, part.operand);
    case PartKind::extended: return add_extended_effects(effects, part);
    case PartKind::arithmetic:
      effects.may_assign = true;
      add_inner_effects(effects, part.expression);
      break;
    default: effects.runs_commands |= part.kind != PartKind::tilde;
  }
  effects.computes = true;
}

}  // namespace

Effects effects_of(std::span<const Part> parts) {
  Effects effects;
  for (const Part& part : parts) {
    if (part.kind != PartKind::literal) add_effects(effects, part);
  }
  return effects;
}

Effects effects_of(const Word& word) {
  Effects effects = effects_of(word.parts());
  effects.may_split |= word.may_glob || word.may_brace_expand;
  effects.computes |= word.may_brace_expand;
  return effects;
}

}  // namespace spry::syntax
