// The part of ColumnReader that sees to what may spill out of a number's cell: a unit, or a group
// of thousands after a blank.
#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "bench/input/column_reader.hpp"
#include "bench/support/failure.hpp"

namespace spry::bench {

/// A unit in the next cell is taken in, as are the rest of "1 min 30 s". With -d, cells stand
/// alone.
Number ColumnReader::read_quantity(std::string_view cell) {
  Number number = interpret(cell);
  const std::size_t next = format_.column;
  if (next >= cells_.size() || !format_.delimiters.empty() || number.form == Number::Form::text)
    return number;

  constexpr std::size_t most_parts = 5;
  const bool is_long = number.unit != nullptr && number.unit->seconds > 1;
  const Unit* const unit = find_unit(cells_[next]);
  if (unit == nullptr && !is_long) {
    look_for_thousands(cell, cells_[next]);
    return number;
  }
  if (number.unit == nullptr) number.unit = unit;
  std::string joined(cell);
  for (std::size_t i = next; i < std::min(cells_.size(), next + most_parts); ++i) {
    joined.append(" ").append(cells_[i]);
    if (!split_duration(joined)) continue;
    if (const Number longer = interpret(joined); longer.unit != nullptr) number = longer;
  }
  return number;
}

/// "1 234" is one number or two. Any row that can only be two settles it.
void ColumnReader::look_for_thousands(std::string_view cell, std::string_view next) {
  if (has_number_columns_ || delimiters_.value_or(Delimiters{}).characters != " \t") return;
  if (next.empty() || !is_digit(next[0])) return;
  const bool adjoins = next.data() == cell.data() + cell.size() + 1 && next.data()[-1] == ' ';
  const std::string_view both(cell.data(), cell.size() + 1 + next.size());
  if (adjoins && read_number(both).form != Number::Form::text) {
    remember(first_spaced_, both);
  } else {
    has_number_columns_ = read_number(next).form != Number::Form::text;
  }
}

/// Values stay in their unit until another is met, and from then on are in seconds.
void ColumnReader::add_value(const Number& number, std::string_view cell) {
  if (values_.empty()) {
    unit_ = number.unit;
    first_value_line_ = line_;
  }
  double value = number.value;
  if (number.unit != unit_) {
    if (unit_ == nullptr || number.unit == nullptr || !unit_->is_time() ||
        !number.unit->is_time()) {
      const auto describe = [](const Unit* unit) {
        return unit == nullptr ? "has no unit" : fmt::format("is in {}", unit->symbol);
      };
      refuse(cell, fmt::format("{}, but line {} {}; give every number a unit of time, or none. If "
                               "the next column holds no units, name the delimiter with -d",
                               describe(number.unit), first_value_line_, describe(unit_)));
    }
    if (unit_ != &second_unit) {
      for (double& earlier : values_) earlier = unit_->in_seconds(earlier);
    }
    unit_ = &second_unit;
    has_converted_ = true;
    value = number.unit->in_seconds(value);
  }
  if (unit_ != nullptr && !std::isfinite(number.unit->in_seconds(number.value))) {
    refuse(cell, "is too long a time");
  }
  values_.push_back(value);
}

void ColumnReader::check_quantities() {
  if (first_spaced_ && !has_number_columns_) {
    throw Failure(about(first_spaced_,
                        "may be one number with a space between thousands, or two columns; "
                        "give -d ';' for one number, or -d ' ' for columns"));
  }
  if (has_converted_) notes_.push_back(file_name_ + ": times were converted to seconds");
}

}  // namespace spry::bench
