// Assignments of the form name=(words).

#include <algorithm>
#include <limits>

#include "base/restore.hpp"
#include "shell/expand/arithmetic.hpp"
#include "shell/expand/assignments.hpp"
#include "shell/expand/elements.hpp"
#include "shell/expand/fragment.hpp"
#include "shell/syntax/fragments.hpp"

namespace spry::expand {
namespace {

using syntax::ArrayValue;

bool lasting_text(Expander& expander, const syntax::Word& word, std::string_view& result) {
  if (!expander.text(word, result)) return false;
  result = expander.arena().copy(result);
  return true;
}

bool expand_items(Expander& expander, const ArrayValue& value, bool associative, List& list) {
  std::vector<ListItem> items;
  for (const ArrayValue::Element& element : value.elements) {
    if (element.subscript == nullptr && !associative) {
      Expander::FieldList fields(expander);
      if (!fields.add(element.value)) return false;
      for (const std::string_view field : fields.so_far())
        items.push_back({expander.arena().copy(field)});
      continue;
    }
    bool& joins_stars = expander.state().variables.joins_stars;
    const Restore stars(joins_stars, joins_stars || associative);
    ListItem item{.value = {}, .appends = element.appends};
    if (element.subscript != nullptr &&
        !lasting_text(expander, element.subscript->key, item.subscript.emplace())) {
      return false;
    }
    if (!lasting_text(expander, element.value, item.value)) return false;
    items.push_back(item);
  }
  list = expander.arena().copy_array<ListItem>(items);
  return true;
}

std::string as_written(const ListItem& item) {
  if (!item.subscript) return std::string(item.value);
  return concatenate({"[", *item.subscript, item.appends ? "]+=" : "]=", item.value});
}

bool store_pairs(Expander& expander, state::Variable& array, List list) {
  for (std::size_t i = 0; i < list.size(); i += 2) {
    const std::string key = as_written(list[i]);
    const std::string value = i + 1 < list.size() ? as_written(list[i + 1]) : "";
    if (key.empty()) {
      if (!expander.object({"\"\": bad array subscript"})) return false;
    } else if (!assign_text(expander, {&array, Reference::Kind::key, 0, key}, value)) {
      return false;
    }
  }
  return true;
}

bool store_by_key(Expander& expander, state::Variable& array, List list) {
  if (!list.empty() && !list[0].subscript) return store_pairs(expander, array, list);
  for (const ListItem& item : list) {
    if (!item.subscript) {
      if (!expander.object({array.name, ": ", item.value,
                            ": must use subscript when assigning associative array"}))
        return false;
    } else if (item.subscript->empty()) {
      if (!expander.object({as_written(item), ": bad array subscript"})) return false;
    } else if (!assign_text(expander, {&array, Reference::Kind::key, 0, *item.subscript},
                            item.value, item.appends)) {
      return false;
    }
  }
  return true;
}

/// Negative after the largest index.
std::int64_t index_after(std::int64_t index) {
  return index == std::numeric_limits<std::int64_t>::max() ? -1 : index + 1;
}

bool store_by_index(Expander& expander, state::Variable& array, List list) {
  std::int64_t next = index_after(array.indexed_array()->last_index());
  for (const ListItem& item : list) {
    std::int64_t index = next;
    if (item.subscript == "@" || item.subscript == "*") {
      if (!expander.object({as_written(item), ": cannot assign to non-numeric index"}))
        return false;
      continue;
    }
    if (item.subscript) {
      if (!evaluate(expander, *item.subscript, index)) return false;
      index = absolute_index(array, index);
    }
    if (index < 0 || item.subscript == "") {
      if (!expander.object({as_written(item), ": bad array subscript"})) return false;
      continue;
    }
    if (!assign_text(expander, {&array, Reference::Kind::index, index}, item.value, item.appends))
      return false;
    next = index_after(index);
  }
  return true;
}

bool prepare_array(Expander& expander, state::Variable& array, bool appends) {
  if (const state::Reference* further = array.reference())
    return expander.fail({"`", further->text(), "': not a valid identifier"}, Severity::command);
  if (array.has(state::Variable::nameref))
    expander.warn({"warning: ", array.name, ": removing nameref attribute"});
  state::Variables& variables = expander.state().variables;
  return (appends ? variables.make_array(array) : variables.clear_array(array)) ||
         expander.refuse_readonly(array);
}

/// The elements that are pushed in its lifetime.
class StagedElements {
 public:
  explicit StagedElements(std::vector<state::Element>& stack)
      : stack_(stack), start_(stack.size()) {}
  StagedElements(const StagedElements&) = delete;
  StagedElements& operator=(const StagedElements&) = delete;
  ~StagedElements() {
    while (stack_.size() > start_) stack_.pop_back();
  }

  std::span<state::Element> all() const { return std::span(stack_).subspan(start_); }

 private:
  std::vector<state::Element>& stack_;
  std::size_t start_;
};

/// Whether the words only follow one another in an indexed array, with room to spare.
bool is_simple_list(const state::Variable& array, const ArrayValue& value) {
  constexpr std::int64_t far_from_the_end = std::int64_t{1} << 62;
  const state::IndexedArray* old = array.indexed_array();
  return !array.has(state::Variable::associative | state::Variable::integer) &&
         (old == nullptr || old->last_index() < far_from_the_end) &&
         std::ranges::none_of(value.elements, [](const ArrayValue::Element& element) {
           return element.subscript != nullptr;
         });
}

bool assign_simple_list(Expander& expander, state::Variable& array,
                        const syntax::Assignment& assignment) {
  const StagedElements staged(expander.workspace().elements);
  for (const ArrayValue::Element& element : assignment.array->elements) {
    if (!expand_elements(expander, element.value, expander.workspace().elements)) return false;
  }
  if (!prepare_array(expander, array, assignment.appends)) return false;
  std::int64_t last = array.indexed_array()->last_index();
  for (state::Element& element : staged.all())
    expander.state().variables.assign_element(array, ++last, std::move(element));
  return true;
}

}  // namespace

bool expand_list(Expander& expander, const syntax::Assignment& assignment, bool associative,
                 List& list) {
  return expand_items(expander, *assignment.array, associative, list);
}

bool expand_list(Expander& expander, std::string_view text, bool associative, List& list) {
  const Fragment fragment(expander);
  syntax::SyntaxError error;
  const ArrayValue* value = syntax::parse_array_value(text, fragment.arena(), error);
  if (value == nullptr) return expander.fail({text, ": syntax error in an array's value"});
  return expand_items(expander, *value, associative, list);
}

bool store_list(Expander& expander, state::Variable& variable, List list, bool appends) {
  state::Variable& array = array_of(expander, variable);
  if (!prepare_array(expander, array, appends)) return false;
  return array.has(state::Variable::associative) ? store_by_key(expander, array, list)
                                                 : store_by_index(expander, array, list);
}

bool assign_list(Expander& expander, const syntax::Assignment& assignment) {
  state::Variable& array = array_of(expander, expander.variable(assignment));
  // The words see an array already, and are not expanded for a read-only one.
  if ((!array.is_array() || array.is_readonly()) && !prepare_array(expander, array, true))
    return false;
  if (is_simple_list(array, *assignment.array) && expander.takes_shortcuts())
    return assign_simple_list(expander, array, assignment);
  List list;
  return expand_list(expander, assignment, array.has(state::Variable::associative), list) &&
         store_list(expander, array, list, assignment.appends);
}

}  // namespace spry::expand
