// ${v:offset} and ${v:offset:length}, of a text, the positional parameters or an array.

#include <algorithm>
#include <limits>

#include "shell/expand/arithmetic.hpp"
#include "shell/expand/parameters.hpp"
#include "shell/expand/subject.hpp"

namespace spry::expand {
namespace {

class Slicer {
 public:
  Slicer(Expander& expander, const syntax::Part& part, Subject& subject)
      : expander_(expander), part_(part), form_(*part.extended), subject_(subject) {}

  /// Leaves the text unset if the offset lies outside it.
  bool slice_text() {
    if (!subject_.text) return true;
    if (!bound(*form_.offset, offset_)) return false;
    if (offset_ < 0) offset_ += size();
    if (offset_ >= 0 && form_.length != nullptr && !peek(expander_, *form_.length, length_)) {
      if (characters(0).data() == nullptr) offset_ = -1;
      if (offset_ >= 0 && !bound(*form_.length, length_)) return false;
    }
    if (length_ < 0 && offset_ >= 0 && offset_ <= size()) {
      if (length_ + size() < offset_) return refuse_length();
      length_ += size() - offset_;
    }
    const std::string_view slice = offset_ >= 0 ? characters(length_) : std::string_view();
    subject_.text = slice.data() != nullptr ? Text(slice) : std::nullopt;
    return true;
  }

  bool slice_parameters() {
    const state::State& state = expander_.state();
    const Fields all = state.parameters.items();
    subject_.items.emplace();
    if (!find_range(std::ssize(all) + 1, std::ssize(all) + 1)) return false;
    const Items items = room(std::ssize(all) + 1 - offset_);
    auto index = static_cast<std::size_t>(offset_);
    for (std::string_view& item : items) item = index++ == 0 ? state.shell_name : all[index - 2];
    subject_.items = items;
    return true;
  }

  /// The offset is an index, but the length counts the elements that are set.
  bool slice_indexed(const state::Variable& variable) {
    subject_.items.emplace();
    const std::int64_t last = variable.indexed_array()->last_index();
    if (last < 0) return true;
    if (!find_range(std::min(last, unlimited - 1) + 1, last)) return false;
    const state::IndexedArray& array = *variable.indexed_array();
    const Items items = room(static_cast<std::int64_t>(array.size()));
    std::size_t count = 0;
    const auto take = [&](std::int64_t, const state::Element& element) {
      state::Element::Digits digits;
      items[count++] = expander_.arena().copy(element.text(digits));
      return count < items.size();
    };
    if (!items.empty()) array.for_each(take, offset_);
    subject_.items = items.first(count);
    return true;
  }

  /// bash counts these from 1, and takes 0 for 1.
  bool slice_associative() {
    const Items all = items_of(expander_, subject_);
    if (all.empty()) return true;
    if (!find_range(std::ssize(all) + 1, std::ssize(all))) return false;
    const Items rest =
        all.subspan(static_cast<std::size_t>(std::max<std::int64_t>(offset_ - 1, 0)));
    subject_.items = rest.first(std::min(rest.size(), static_cast<std::size_t>(length_)));
    return true;
  }

 private:
  static constexpr std::int64_t unlimited = std::numeric_limits<std::int64_t>::max();

  bool bound(const syntax::Expression& expression, std::int64_t& result) {
    if (peek(expander_, expression, result)) return true;
    if (!evaluate_in_full(expander_, expression, result, part_.text()))
      return expander_.fail_line();
    // The expression may have assigned to the variable, and so moved its text.
    const state::Variable* variable = subject_.source.variable;
    if (subject_.text && variable != nullptr && !variable->has(state::Variable::computed))
      subject_.text = text_of(expander_, subject_.source).value_or("");
    return true;
  }

  /// For a list. A negative offset counts from `end`. One beyond `last` gives no items.
  bool find_range(std::int64_t end, std::int64_t last) {
    if (!bound(*form_.offset, offset_)) return false;
    if (offset_ < 0) offset_ += end;
    if (offset_ < 0 || offset_ > last) {
      offset_ = length_ = 0;
      return true;
    }
    return form_.length == nullptr ||
           (bound(*form_.length, length_) && (length_ >= 0 || refuse_length()));
  }

  Items room(std::int64_t available) const {
    const auto count = static_cast<std::size_t>(std::min(length_, available));
    return {expander_.arena().allocate_array<std::string_view>(count), count};
  }

  std::string_view text() const {
    return subject_.text && !subject_.text->empty() ? *subject_.text : "";
  }
  std::int64_t size() const { return length_of(expander_, text(), owner_of(subject_)); }

  /// As Characters::slice.
  std::string_view characters(std::int64_t count) const {
    const auto first = static_cast<std::size_t>(offset_);
    const auto most = static_cast<std::size_t>(count);
    if (!expander_.state().variables.is_utf8())
      return first <= text().size() ? text().substr(first, most) : std::string_view();
    const state::Value* owner = expander_.takes_shortcuts() ? owner_of(subject_) : nullptr;
    return expander_.characters().slice(text(), owner, first, most);
  }

  [[gnu::cold]] bool refuse_length() const {
    return expander_.fail({Decimal(length_), ": substring expression < 0"});
  }

  Expander& expander_;
  const syntax::Part& part_;
  const syntax::Extended& form_;
  Subject& subject_;
  std::int64_t offset_ = 0;
  std::int64_t length_ = unlimited;
};

}  // namespace

bool peek_slice(Expander& expander, const syntax::Part& part, std::string_view& result) {
  const syntax::Extended& form = *part.extended;
  if (form.subscript != nullptr || form.indirection != syntax::Extended::Indirection::none)
    return false;
  const Text text = value_at_hand(expander.state(), part);
  std::int64_t offset = 0;
  std::int64_t length = std::numeric_limits<std::int64_t>::max();
  if (!text || !peek(expander, *form.offset, offset) ||
      (form.length != nullptr && !peek(expander, *form.length, length)) || (offset | length) < 0) {
    return false;
  }
  const auto first = static_cast<std::size_t>(offset);
  const auto most = static_cast<std::size_t>(length);
  if (first >= text->size()) {
    result = "";
  } else if (expander.state().variables.is_utf8()) {
    const bool is_named = part.parameter == syntax::Parameter::named;
    result = expander.characters().slice(*text, is_named ? &part.variable->value() : nullptr, first,
                                         most);
  } else {
    result = text->substr(first, most);
  }
  return true;
}

bool take_slice(Expander& expander, const syntax::Part& part, Subject& subject) {
  Slicer slicer(expander, part, subject);
  if (!subject.is_list()) return slicer.slice_text();
  const state::Variable* variable = subject.source.variable;
  if (variable == nullptr) return slicer.slice_parameters();
  if (variable->indexed_array() != nullptr) return slicer.slice_indexed(*variable);
  if (variable->is_array()) return slicer.slice_associative();
  // A scalar is sliced as text, even as name[@].
  subject.text = text_of(expander, {subject.source.variable});
  if (!slicer.slice_text()) return false;
  subject.items = subject.text ? Items(&*subject.text, 1) : Items();
  return true;
}

}  // namespace spry::expand
