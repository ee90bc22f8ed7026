#include "shell/utilities/awk/conversions.hpp"

#include <cmath>

#include "base/text.hpp"

namespace spry::utilities::awk {

std::optional<double> Conversions::as_numeric(const Value& value) const {
  switch (value.kind) {
    case Value::Kind::unset:
    case Value::Kind::number: return value.number;
    case Value::Kind::string: return std::nullopt;
    case Value::Kind::doubtful:
      if (value.size == 0) return 0;
      break;
    case Value::Kind::input: break;
  }
  context_.spend_on_scan(value.size);
  return whole_number(value.text(), context_.dialect);
}

bool Conversions::truth(const Value& value) const {
  const std::optional<double> numeric = as_numeric(value);
  if (!numeric) return value.size != 0;
  if (value.kind == Value::Kind::doubtful && *numeric == 0 && value.size != 0) refuse(disputed);
  return *numeric != 0;
}

bool Conversions::compare(Op op, const Value& left, const Value& right) {
  const auto as_text = [&] {
    const std::string_view first = text(left);
    context_.spend_on_scan(first.size());
    return satisfies(op, first.compare(text(right)), 0);
  };
  if (left.kind == Value::Kind::string || right.kind == Value::Kind::string) return as_text();
  const std::optional<double> first = as_numeric(left);
  const std::optional<double> second = first ? as_numeric(right) : std::nullopt;
  if (!first || !second) return as_text();
  const bool result = satisfies(op, *first, *second);
  const bool is_doubtful =
      left.kind == Value::Kind::doubtful || right.kind == Value::Kind::doubtful;
  if (is_doubtful && as_text() != result) refuse(disputed);
  return result;
}

bool Conversions::is_integer(double number) const {
  const double size = std::fabs(number);
  if (size <= largest_int) return static_cast<std::int32_t>(number) == number;
  if (context_.dialect == Dialect::old_mawk) return false;
  if (size > largest_exact) refuse(disputed);
  return static_cast<double>(static_cast<std::int64_t>(number)) == number;
}

void Conversions::append_number(Buffer& to, double number, std::string_view format) {
  if (is_integer(number)) return to.append(Decimal(static_cast<std::int64_t>(number)));
  const Value values[] = {Value::of(format), Value::of(number)};
  append_formatted(to, values);
}

std::string_view Conversions::text_of_number(double number) {
  constexpr std::size_t longest_in_mawk = 250;
  digits_.clear();
  append_number(digits_, number, conversion_format_);
  if (digits_.size() > longest_in_mawk) refuse(disputed);
  return context_.keep(digits_.view());
}

void Conversions::set_format(special::Slot which, std::string_view format) {
  constexpr std::size_t longest = 7;
  const bool is_plain = format.size() <= longest && format.starts_with('%') &&
                        format.find_first_not_of("0123456789.", 1) == format.size() - 1 &&
                        format.find('.') == format.rfind('.') && format.back() >= 'e' &&
                        format.back() <= 'g';
  if (!is_plain) refuse(disputed);
  (which == special::ofmt ? output_format_ : conversion_format_) = format;
}

}  // namespace spry::utilities::awk
