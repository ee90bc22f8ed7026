#include "shell/expand/brace_sequence.hpp"

#include <algorithm>
#include <climits>

#include "base/text.hpp"

namespace spry::expand {
namespace {

bool asks_for_padding(std::string_view number) {
  if (number.starts_with('-')) number.remove_prefix(1);
  return number.size() > 1 && number[0] == '0';
}

bool is_one_letter(std::string_view text) { return text.size() == 1 && is_letter(text[0]); }

}  // namespace

std::optional<BraceSequence> BraceSequence::parse(std::string_view text) {
  const std::size_t dots = text.find("..");
  if (dots == std::string_view::npos) return std::nullopt;
  const std::string_view from = text.substr(0, dots);
  const std::string_view rest = text.substr(dots + 2);
  const std::string_view to = rest.substr(0, rest.find(".."));

  BraceSequence sequence;
  sequence.has_letters_ = is_one_letter(from) && is_one_letter(to);
  const auto first = sequence.has_letters_ ? from[0] : parse_decimal(from);
  const auto last = sequence.has_letters_ ? to[0] : parse_decimal(to);
  const auto step = to.size() == rest.size() ? 1 : parse_decimal(rest.substr(to.size() + 2));
  std::int64_t distance = 0;
  if (!first || !last || !step || *step == INT64_MIN ||
      __builtin_sub_overflow(*last, *first, &distance) || distance == INT64_MIN) {
    return std::nullopt;
  }
  const std::int64_t stride = std::max<std::int64_t>(std::abs(*step), 1);
  // bash takes a sequence that it cannot count as plain text.
  if (std::abs(distance) / stride > INT_MAX - 3) return std::nullopt;
  sequence.first_ = static_cast<std::uint64_t>(*first);
  sequence.step_ = static_cast<std::uint64_t>(distance < 0 ? -stride : stride);
  sequence.size_ = static_cast<std::uint64_t>(std::abs(distance) / stride) + 1;
  if (asks_for_padding(from) || asks_for_padding(to)) {
    sequence.width_ = std::max(from.size(), to.size());
  }
  return sequence;
}

void BraceSequence::append_term(Buffer& out, std::uint64_t index) const {
  const auto value = static_cast<std::int64_t>(first_ + index * step_);
  if (has_letters_) return out.push_back(static_cast<char>(value));
  const Decimal decimal(value);
  const std::string_view text = decimal.view();
  if (value < 0) out.push_back('-');
  for (std::size_t size = text.size(); size < width_; ++size) out.push_back('0');
  out.append(text.substr(value < 0 ? 1 : 0));
}

}  // namespace spry::expand
