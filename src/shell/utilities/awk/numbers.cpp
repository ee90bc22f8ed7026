#include "shell/utilities/awk/numbers.hpp"

#include <strings.h>

#include <cerrno>
#include <cfloat>
#include <cmath>
#include <cstdlib>
#include <string>

#include "base/text.hpp"

namespace spry::utilities::awk {
namespace {

std::size_t end_of_digits(std::string_view text, std::size_t at) {
  while (at < text.size() && is_digit(text[at])) ++at;
  return at;
}

std::size_t end_of_exponent(std::string_view text, std::size_t at) {
  if (at + 1 >= text.size() || (text[at] | 0x20) != 'e') return at;
  const std::size_t digits = at + (text[at + 1] == '+' || text[at + 1] == '-' ? 2 : 1);
  const std::size_t end = end_of_digits(text, digits);
  return end == digits ? at : end;
}

bool starts_with_word(std::string_view text, std::string_view word) {
  return text.size() >= word.size() && strncasecmp(text.data(), word.data(), word.size()) == 0;
}

/// Takes blanks, a sign and a number from the front of `text`.
std::optional<double> take_number(std::string_view& text, Dialect dialect) {
  while (!text.empty() && is_space(text[0])) text.remove_prefix(1);
  const bool is_negative = text.starts_with('-');
  const bool is_signed = is_negative || text.starts_with('+');
  if (is_signed) text.remove_prefix(1);
  double number = 0;
  const std::size_t length = scan_number(text, number);
  const bool uses_strtod = dialect == Dialect::old_mawk || dialect == Dialect::middle_mawk;
  if (length == 0) {
    const bool reads_words = is_signed || uses_strtod;
    if (reads_words && (starts_with_word(text, "inf") || starts_with_word(text, "nan"))) {
      refuse(disputed);
    }
    return std::nullopt;
  }
  if (number == 0 && uses_strtod && starts_with_word(text, "0x")) refuse(disputed);
  text.remove_prefix(length);
  return is_negative ? -number : number;
}

}  // namespace

std::size_t scan_number(std::string_view text, double& number) {
  // With so few digits both numbers are exact, so their quotient is rounded as strtod rounds.
  constexpr std::size_t longest_exact = 15;
  std::uint64_t digits = 0;
  std::uint64_t scale = 1;
  std::size_t at = 0;
  for (; at < text.size() && is_digit(text[at]); ++at) digits = digits * 10 + (text[at] - '0');
  if (at < text.size() && text[at] == '.') {
    for (++at; at < text.size() && is_digit(text[at]); ++at, scale *= 10) {
      digits = digits * 10 + (text[at] - '0');
    }
    if (at == 1) return 0;
  }
  if (at == 0) return 0;
  const std::size_t end = end_of_exponent(text, at);
  if (end == at && at <= longest_exact) {
    number = static_cast<double>(digits) / static_cast<double>(scale);
    return at;
  }
  errno = 0;
  number = std::strtod(std::string(text.substr(0, end)).c_str(), nullptr);
  if (errno != 0 || (number != 0 && !std::isnormal(number))) refuse(disputed);
  return end;
}

double leading_number(std::string_view text, Dialect dialect) {
  return take_number(text, dialect).value_or(0);
}

std::optional<double> whole_number(std::string_view text, Dialect dialect) {
  if (text.empty() || text[0] > '9') return std::nullopt;
  std::string_view rest = text;
  const std::optional<double> number = take_number(rest, dialect);
  while (!rest.empty() && is_space(rest[0])) rest.remove_prefix(1);
  if (!number || !rest.empty()) return std::nullopt;
  const bool is_padded = is_space(text.front()) || is_space(text.back());
  if (is_padded && text.find_first_of("\n\v\f\r") != text.npos) refuse(disputed);
  return number;
}

std::int32_t to_int(double number) {
  if (!(std::fabs(number) <= largest_int)) refuse(disputed);
  return static_cast<std::int32_t>(number);
}

double as_glibc_rounds(long double precise) {
  constexpr double safe_share = 0.42;
  if (LDBL_MANT_DIG != 64) refuse("doubtful rounding");  // Elsewhere musl is no more precise.
  const auto nearest = static_cast<double>(precise);
  if (precise == 0) return nearest;
  if (!std::isnormal(nearest)) refuse(disputed);
  const double last_place = std::fabs(nearest - std::nextafter(nearest, 0.0));
  if (std::fabs(precise - nearest) > safe_share * last_place) refuse("doubtful rounding");
  return nearest;
}

double power(double base, double exponent, Dialect dialect) {
  constexpr double largest_precise_exponent = 8;
  const std::int32_t whole = to_int(exponent);
  if (base == 0 && exponent < 0) refuse(disputed);
  if (whole == exponent) {
    // gawk multiplies, by squaring. Among small integers that is exact, and so is what pow gives.
    double product = 1;
    double square = base;
    for (std::int32_t rest = std::abs(whole); rest > 0; rest /= 2) {
      if (rest % 2 == 1) product *= square;
      square *= square;
    }
    if (dialect == Dialect::gawk) return whole < 0 ? 1 / product : product;
    if (whole >= 0 && base == std::trunc(base) && std::fabs(product) <= largest_exact) {
      return product;
    }
  }
  if (base != 2 && std::fabs(exponent) > largest_precise_exponent) refuse("doubtful rounding");
  return as_glibc_rounds(powl(base, exponent));
}

}  // namespace spry::utilities::awk
