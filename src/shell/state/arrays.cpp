// The part of Variables that changes arrays, and undoes a subshell's changes element by element.

#include "shell/state/variables.hpp"

namespace spry::state {
namespace {

/// A subshell records this many changes to an array, and as many as that has elements, before it
/// takes a copy. So neither the copy nor the record can cost much more than the changes did.
constexpr std::size_t changes_before_copy = 32;

template <typename Array>
constexpr Variable::Attributes kind_of =
    std::is_same_v<Array, IndexedArray> ? Variable::indexed : Variable::associative;

}  // namespace

void Variables::adopt(Variable& variable, Compound* compound) {
  Ref<Compound> owner(compound);
  compound->owner_depth_ = depth_;
  prepare_change(variable);
  variable.compound_ = std::move(owner);
}

/// Gives storage to a variable that has none, and moves its scalar there.
void Variables::turn_into_array(Variable& variable) {
  const Value& scalar = variable.value_;
  if (variable.has(Variable::associative)) {
    auto* array = scalar.is_set() ? new AssociativeArray(AssociativeArray::buckets_after_conversion)
                                  : new AssociativeArray;
    adopt(variable, array);
    if (scalar.is_set()) array->set("0", Element(scalar.text()));
  } else {
    auto* array = new IndexedArray;
    adopt(variable, array);
    variable.attributes_ |= Variable::indexed;
    if (scalar.is_set()) array->set(0, Element(scalar.text()));
  }
  variable.value_.unset();
  variable.attributes_ &= ~(Variable::declared | Variable::nameref | Variable::computed);
}

bool Variables::make_array(Variable& variable) {
  if (variable.is_readonly()) return false;
  if (variable.has(Variable::computed) && variable.is_array()) return true;
  if (!variable.is_array() || !variable.compound_) turn_into_array(variable);
  if (variable.has(Variable::has_role)) invalidate_dependents(variable);
  return true;
}

bool Variables::clear_array(Variable& variable) {
  if (!make_array(variable)) return false;
  if (variable.has(Variable::computed)) return true;
  const bool is_own = variable.compound_->owner_depth_ == depth_;
  if (auto* array = variable.compound_if<IndexedArray>(Variable::indexed)) {
    is_own ? array->clear() : adopt(variable, new IndexedArray);
  } else if (is_own) {
    variable.compound_if<AssociativeArray>(Variable::associative)->clear();
  } else {
    adopt(variable, new AssociativeArray(variable.associative_array()->buckets()));
  }
  return true;
}

/// The array, in which that one element may now be changed. Null if it is read-only.
template <typename Array, typename Subscript>
Array* Variables::prepare_element(Variable& variable, Subscript subscript) {
  if (!is_own_array(variable, kind_of<Array>) && !make_array(variable)) return nullptr;
  auto* array = static_cast<Array*>(variable.compound_.get());
  if (array->owner_depth_ == depth_) return array;
  const Element* old = array->find(subscript);
  const std::uint32_t changes = array->tally_.depth == depth_ ? array->tally_.changes : 0;
  bool copies = changes > array->size() / 2 + changes_before_copy;
  std::uint32_t rank = 0;
  if constexpr (kind_of<Array> == Variable::associative) {
    copies |= old == nullptr && array->is_full();
    if (old != nullptr) rank = array->rank_of(subscript);
  }
  if (copies) {
    array = new Array(*array);
    adopt(variable, array);
    return array;
  }
  element_journal_.push_back({variable.compound_, Element(subscript),
                              old != nullptr ? *old : Element(), array->tally_, rank, depth_});
  array->tally_ = {depth_, changes + 1};
  return array;
}

void Variables::restore_elements() {
  for (; !element_journal_.empty() && element_journal_.back().depth == depth_;
       element_journal_.pop_back()) {
    SavedElement& saved = element_journal_.back();
    saved.array->tally_ = saved.tally;
    if (std::int64_t index = 0; saved.subscript.holds_integer() && saved.subscript.integer(index)) {
      auto& array = static_cast<IndexedArray&>(*saved.array);
      saved.value.is_set() ? array.set(index, std::move(saved.value)) : array.erase(index);
    } else {
      auto& array = static_cast<AssociativeArray&>(*saved.array);
      const std::string_view key = saved.subscript.stored_text();
      array.erase(key);
      if (saved.value.is_set()) array.put_back(key, std::move(saved.value), saved.rank);
    }
  }
  separators_are_stale_ = locale_is_stale_ = true;
}

template <typename Array, typename Subscript>
bool Variables::store_element(Variable& variable, Subscript subscript, Element&& element) {
  if (variable.has(Variable::computed) && variable.is_array()) {
    Element::Digits key;
    Element::Digits value;
    if (is_taken_by_computer(variable, Element(subscript).text(key), element.text(value))) {
      return true;
    }
  }
  if (variable.has(Variable::any_case) && !element.holds_integer()) {
    element = Element(converted(variable, element.stored_text()));
  }
  Array* array = prepare_element<Array>(variable, subscript);
  if (array != nullptr) array->set(subscript, std::move(element));
  return array != nullptr;
}

bool Variables::assign_element_with_care(Variable& variable, std::int64_t index,
                                         Element&& element) {
  if (variable.has(Variable::associative)) {
    return assign_element(variable, Decimal(index).view(), std::move(element));
  }
  return store_element<IndexedArray>(variable, index, std::move(element));
}

bool Variables::assign_element(Variable& variable, std::string_view key, Element element) {
  return store_element<AssociativeArray>(variable, key, std::move(element));
}

template <typename Array, typename Subscript>
bool Variables::lengthen_element(Variable& variable, Subscript subscript, std::string_view more) {
  if (!variable.is_array() || variable.has(Variable::any_case | Variable::computed)) {
    Element whole(more);  // It may be a part of the scalar, which is about to go.
    if (!make_array(variable)) return false;
    const auto* array = static_cast<Array*>(variable.compound_.get());
    if (const Element* old = array != nullptr ? array->find(subscript) : nullptr) {
      const Element tail = std::exchange(whole, *old);
      whole.append(tail.stored_text());
    }
    return assign_element(variable, subscript, std::move(whole));
  }
  Array* array = prepare_element<Array>(variable, subscript);
  if (array == nullptr) return false;
  if (const Element* old = array->find(subscript)) {
    const_cast<Element*>(old)->append(more);
  } else {
    array->set(subscript, Element(more));
  }
  return true;
}

bool Variables::extend_element(Variable& variable, std::int64_t index, std::string_view more) {
  if (variable.has(Variable::associative)) {
    return extend_element(variable, Decimal(index).view(), more);
  }
  return lengthen_element<IndexedArray>(variable, index, more);
}

bool Variables::extend_element(Variable& variable, std::string_view key, std::string_view more) {
  return lengthen_element<AssociativeArray>(variable, key, more);
}

bool Variables::unset_element(Variable& variable, std::int64_t index) {
  if (variable.has(Variable::associative)) return unset_element(variable, Decimal(index).view());
  if (variable.indexed_array() == nullptr || variable.has(Variable::computed))
    return !variable.is_readonly();
  auto* array = prepare_element<IndexedArray>(variable, index);
  if (array != nullptr) array->erase(index);
  return array != nullptr;
}

bool Variables::unset_element(Variable& variable, std::string_view key) {
  if (variable.associative_array() == nullptr || variable.has(Variable::computed))
    return !variable.is_readonly();
  auto* array = prepare_element<AssociativeArray>(variable, key);
  if (array != nullptr) array->erase(key);
  return array != nullptr;
}

}  // namespace spry::state
