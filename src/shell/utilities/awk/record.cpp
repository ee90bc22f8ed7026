#include "shell/utilities/awk/record.hpp"

#include <algorithm>

namespace spry::utilities::awk {

void Record::set_field(std::size_t index, const Value& value) {
  if (value.is_number() && !convert_.is_integer(value.number)) {
    if (index == 0 || !convert_.has_one_text(value)) refuse(disputed);
    has_held_fraction_ = true;
  }
  if (index == 0) return set(value);
  set_count(std::max(index, count()));
  fields_[index - 1] = value;
  // gawk makes a string of it when it rebuilds the record.
  if (value.kind == Value::Kind::unset) fields_[index - 1].kind = Value::Kind::doubtful;
}

void Record::set_count(std::size_t new_count) {
  if (new_count > count()) context_.spend(4 * (new_count - count()));
  fields_.resize(new_count, Value::of(""));
  state_ = State::edited;
}

void Record::set_separator(Separator separator) {
  count();
  separator_ = std::move(separator);
}

void Record::set_joint(std::string_view joint) {
  whole();
  joint_ = joint;
}

void Record::set_paragraphs(bool are_paragraphs) {
  if (are_paragraphs != are_paragraphs_) count();
  are_paragraphs_ = are_paragraphs;
}

void Record::check_newlines(std::string_view text) const {
  if (are_paragraphs_ && context_.is_gawk() && separator_.is_one_byte() &&
      text.find('\n') != text.npos) {
    refuse(disputed);
  }
}

void Record::require_settled() const {
  if (has_held_fraction_) refuse(disputed);
}

void Record::split() {
  std::string_view text = convert_.text(whole_);
  if (are_paragraphs_ && context_.is_gawk() && separator_.is_one_byte()) {
    joined_.clear();
    joined_.append(text);
    std::replace(joined_.data(), joined_.data() + joined_.size(), '\n', separator_.byte());
    text = context_.keep(joined_.view());
  }
  separator_.split(context_, text, fields_);
  state_ = State::split;
}

void Record::rebuild() {
  state_ = State::split;
  if (fields_.size() == 1 && !context_.is_gawk()) {
    whole_ = fields_.front();
    return;
  }
  context_.spend(fields_.size() * (1 + joint_.size() / 8));
  joined_.clear();
  for (const Value& field : fields_) {
    if (&field != &fields_.front()) joined_.append(joint_);
    context_.spend_on_bytes(field.size);
    joined_.append(convert_.text(field));
  }
  whole_ = Value::of(context_.keep(joined_.view()));
}

}  // namespace spry::utilities::awk
