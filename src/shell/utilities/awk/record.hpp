#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "shell/utilities/awk/conversions.hpp"
#include "shell/utilities/awk/separator.hpp"

namespace spry::utilities::awk {

/// $0 and its fields. Each is worked out from the other only when it is needed.
class Record {
 public:
  Record(Context& context, Conversions& convert) : context_(context), convert_(convert) {}

  void set(const Value& whole) {
    whole_ = whole;
    state_ = State::unsplit;
  }

  const Value& whole() {
    if (state_ == State::edited) rebuild();
    return whole_;
  }

  std::size_t count() {
    if (state_ == State::unsplit) split();
    return fields_.size();
  }

  Value field(std::size_t index) {
    if (index == 0) return whole();
    return index <= count() ? fields_[index - 1] : Value::of("");
  }

  void set_field(std::size_t index, const Value& value);
  void set_count(std::size_t count);

  /// For the records that are still to come.
  void set_separator(Separator separator);
  const Separator& separator() const { return separator_; }

  void set_joint(std::string_view joint);
  void set_paragraphs(bool are_paragraphs);
  bool are_paragraphs() const { return are_paragraphs_; }

  /// Refuses where gawk would also divide `text` at newlines.
  void check_newlines(std::string_view text) const;

  /// Comes before a change to the way in which numbers become text.
  void require_settled() const;

 private:
  enum class State : std::uint8_t { unsplit, split, edited };

  void split();
  void rebuild();

  Context& context_;
  Conversions& convert_;
  Value whole_ = Value::of("");
  std::vector<Value> fields_;
  State state_ = State::split;
  Separator separator_;
  std::string_view joint_ = " ";
  bool are_paragraphs_ = false;
  bool has_held_fraction_ = false;
  Buffer joined_;
};

}  // namespace spry::utilities::awk
