// The part of Variables that deals with namerefs and the other attributes of bash's `declare`.

#include "base/unicode.hpp"
#include "base/utf8.hpp"
#include "shell/state/variables.hpp"

namespace spry::state {
namespace {

const Element* element_at(const Variable& variable, std::string_view subscript) {
  if (const AssociativeArray* array = variable.associative_array()) return array->find(subscript);
  std::int64_t index = 0;
  const IndexedArray* array = variable.indexed_array();
  return array != nullptr && parse_canonical(subscript, index) ? array->find(index) : nullptr;
}

}  // namespace

Reference::Reference(std::string_view text, Variable& target)
    : text_(text), target_(target), name_size_(name_length(text)) {
  ++target_.pins;
}

Reference::~Reference() { --target_.pins; }

Resolved Variables::resolve_slowly(Variable& variable) {
  Resolved end{&variable, {}};
  for (int links = 0; const Reference* reference = end.variable->reference(); ++links) {
    if (links == longest_chain || &reference->target() == &variable) return {nullptr, {}};
    end.variable = &reference->target();
    if (end.subscript.empty()) end.subscript = reference->subscript();
  }
  Variable& target = *end.variable;
  // The array is only a cache, so no subshell need undo this.
  if (target.has(Variable::computed) && target.is_array()) {
    computer_->fill(target.special_, target.compound_);
  }
  return end;
}

const Value* Variables::indirect_value(const Variable& variable) {
  const auto [target, subscript] = resolve(const_cast<Variable&>(variable));
  if (target == nullptr) return nullptr;
  if (!target->is_array()) {
    if (!subscript.empty() && subscript != "0") return nullptr;
    if (target->value_.is_set()) return &target->value_;
    return target->has(Variable::computed) ? computed_value(*target) : nullptr;
  }
  const Element* element = element_at(*target, subscript.empty() ? "0" : subscript);
  if (element == nullptr) return nullptr;
  Element::Digits digits;
  scratch_.set(element->text(digits));
  return &scratch_;
}

bool Variables::assign_indirectly(Variable& variable, std::string_view text, bool appends) {
  const auto [target, subscript] = resolve(variable);
  if (target == nullptr) return false;
  if (target->has(Variable::nameref)) return bind_reference(*target, text);
  if (target->has(Variable::associative)) {
    const std::string_view key = subscript.empty() ? "0" : subscript;
    return appends ? extend_element(*target, key, text)
                   : assign_element(*target, key, Element(text));
  }
  if (target->is_array() || !subscript.empty()) {
    std::int64_t index = 0;
    if (!subscript.empty() && (!parse_canonical(subscript, index) || index < 0)) return false;
    return appends ? extend_element(*target, index, text)
                   : assign_element(*target, index, Element(text));
  }
  if (!target->has(Variable::any_case | Variable::computed)) {
    return appends ? append(*target, text) : assign(*target, text);
  }
  const Value* old = appends ? value_of(*target) : nullptr;
  std::string whole = concatenate({old != nullptr ? old->text() : "", text});
  if (is_taken_by_computer(*target, {}, whole)) return true;
  if (target->has(Variable::any_case)) whole = converted(*target, whole);
  if (!prepare_assignment(*target)) return false;
  target->value_.set(std::string_view(whole));
  return true;
}

std::string Variables::converted(const Variable& variable, std::string_view text) {
  Buffer result;
  while (!text.empty()) {
    const bool is_upper = variable.has(Variable::upper_case) ||
                          (result.empty() && variable.has(Variable::capitalised));
    const bool is_wide = static_cast<unsigned char>(text[0]) >= 0x80 && is_utf8();
    const std::size_t length = is_wide ? utf8::decode(text).length : 1;
    if (length > 1) {
      const char32_t code = utf8::decode(text).code;
      utf8::append(result, is_upper ? unicode::to_upper(code) : unicode::to_lower(code));
    } else if (is_letter(text[0])) {
      result.push_back(static_cast<char>(is_upper ? text[0] & ~0x20 : text[0] | 0x20));
    } else {
      result.push_back(text[0]);
    }
    text.remove_prefix(length);
  }
  return std::string(result.view());
}

bool is_reference_text(std::string_view text) {
  const std::size_t length = name_length(text);
  if (length == 0) return false;
  return length == text.size() ||
         (text[length] == '[' && text.size() > length + 2 && text.back() == ']');
}

bool Variables::bind_reference(Variable& variable, std::string_view text) {
  if (variable.is_readonly() || !is_reference_text(text)) return false;
  adopt(variable, new Reference(text, named(text.substr(0, name_length(text)))));
  variable.value_.unset();
  variable.attributes_ |= Variable::nameref;
  if (settings_.options.has(Option::allexport)) mark_exported(variable);
  variable.attributes_ &= ~(Variable::declared | Variable::array);
  return true;
}

void Variables::change_attributes(Variable& variable, Variable::Attributes added,
                                  Variable::Attributes removed) {
  prepare_change(variable);
  if ((added & Variable::array) != 0) removed |= Variable::nameref;
  added &= ~removed;
  if ((added & Variable::exported) != 0) mark_exported(variable);
  if (const Reference* reference = variable.reference();
      reference != nullptr && (removed & Variable::nameref) != 0) {
    variable.value_.set(reference->text());
    variable.compound_ = {};
  }
  const Variable::Attributes attributes = (variable.attributes_ | added) & ~removed;
  if ((added & Variable::nameref) != 0 && variable.value_.is_set()) {
    variable.attributes_ &= ~Variable::readonly;
    bind_reference(variable, variable.value_.text());
  }
  variable.attributes_ = attributes;
  if (variable.is_array() && variable.value_.is_set()) turn_into_array(variable);
  if (variable.is_set()) variable.attributes_ &= ~Variable::declared;
}

}  // namespace spry::state
