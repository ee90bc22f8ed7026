#pragma once

#include <span>
#include <string_view>

#include "base/buffer.hpp"
#include "shell/utilities/awk/context.hpp"
#include "shell/utilities/awk/numbers.hpp"
#include "shell/utilities/awk/program.hpp"

namespace spry::utilities::awk {

/// `op` is a comparison.
[[gnu::always_inline]] inline bool satisfies(Op op, double left, double right) {
  switch (op) {
    case Op::less: return left < right;
    case Op::less_or_equal: return left <= right;
    case Op::equal: return left == right;
    case Op::unequal: return left != right;
    case Op::greater_or_equal: return left >= right;
    default: return left > right;
  }
}

/// Turns scalars into numbers, text and truth.
class Conversions {
 public:
  explicit Conversions(Context& context) : context_(context) {}

  double number(const Value& value) const {
    if (value.is_number()) return value.number;
    context_.spend_on_scan(value.size);
    return leading_number(value.text(), context_.dialect);
  }
  std::string_view text(const Value& value) {
    return value.is_number() ? text_of_number(value.number) : value.text();
  }
  bool truth(const Value& value) const;
  bool compare(Op op, const Value& left, const Value& right);

  /// As print writes it.
  void append(Buffer& to, const Value& value) {
    if (value.is_number()) return append_number(to, value.number, output_format_);
    to.append(value.text());
  }

  /// As printf writes the first value, with the rest as its arguments.
  void append_formatted(Buffer& to, std::span<const Value> values);

  /// For CONVFMT or OFMT.
  void set_format(special::Slot which, std::string_view format);

  /// Whether the number's text is the same under any format.
  bool is_integer(double number) const;

  /// Whether print and concatenation agree on the value's text.
  bool has_one_text(const Value& value) const {
    return !value.is_number() || output_format_ == conversion_format_ || is_integer(value.number);
  }

 private:
  std::string_view text_of_number(double number);
  void append_number(Buffer& to, double number, std::string_view format);
  std::optional<double> as_numeric(const Value& value) const;

  Context& context_;
  std::string_view conversion_format_ = "%.6g";
  std::string_view output_format_ = "%.6g";
  Buffer digits_;
};

}  // namespace spry::utilities::awk
