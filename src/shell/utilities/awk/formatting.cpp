// printf and sprintf.

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstring>

#include "base/text.hpp"
#include "shell/utilities/awk/conversions.hpp"

namespace spry::utilities::awk {
namespace {

constexpr int widest_field = 4000;
constexpr std::size_t steps_for_snprintf = 60;

/// What follows a percent sign.
struct Directive {
  bool has(char flag) const { return flags.find(flag) != flags.npos; }
  bool has_only(std::string_view known) const {
    return flags.find_first_not_of(known) == flags.npos;
  }

  std::string_view flags;
  int width = 0;  // Negative to pad on the right.
  int precision = -1;
  char letter = 0;
};

class Formatter {
 public:
  Formatter(Context& context, Conversions& convert, Buffer& to, std::span<const Value> values)
      : context_(context),
        convert_(convert),
        to_(to),
        rest_(convert.text(values.front())),
        values_(values.subspan(1)) {}

  void run() {
    while (!rest_.empty()) {
      const char byte = take();
      if (byte != '%' || skip('%')) {
        to_.push_back(byte);
      } else {
        const Directive directive = read_directive();
        write(directive, next_value());
      }
    }
  }

 private:
  char take() {
    if (rest_.empty()) refuse(disputed);
    const char byte = rest_[0];
    rest_.remove_prefix(1);
    return byte;
  }

  bool skip(char byte) {
    if (!rest_.starts_with(byte)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  const Value& next_value() {
    if (values_.empty()) refuse(run_time_error);
    return std::exchange(values_, values_.subspan(1)).front();
  }

  int read_size() {
    int size = 0;
    if (skip('*')) {
      size = to_int(convert_.number(next_value()));
    } else {
      while (!rest_.empty() && is_digit(rest_[0]) && size <= widest_field)
        size = size * 10 + (take() - '0');
    }
    if (std::abs(size) > widest_field) refuse(disputed);
    return size;
  }

  Directive read_directive() {
    constexpr std::size_t most_flags = 4;
    Directive directive;
    const char* flags = rest_.data();
    while (skip('-') || skip('0') || skip('+') || skip(' ') || skip('#')) {
    }
    directive.flags = {flags, static_cast<std::size_t>(rest_.data() - flags)};
    if (directive.flags.size() > most_flags) refuse(disputed);
    directive.width = read_size();
    if (directive.has('-')) {
      if (directive.width < 0) refuse(disputed);
      directive.width = -directive.width;
    }
    if (skip('.')) {
      if (rest_.starts_with('s')) refuse(disputed);
      directive.precision = read_size();
      if (directive.precision < 0) refuse(disputed);
    }
    directive.letter = take();
    return directive;
  }

  void write(const Directive& directive, const Value& value) {
    switch (directive.letter) {
      case 's': return write_string(directive, convert_.text(value));
      case 'c': return write_character(directive, value);
      case 'd':
      case 'i': return write_signed(directive, convert_.number(value));
      case 'o':
      case 'u':
      case 'x':
      case 'X': return write_unsigned(directive, convert_.number(value));
      case 'e':
      case 'E':
      case 'f':
      case 'g':
      case 'G': return write_through_libc(directive, "", convert_.number(value));
      default: refuse(disputed);
    }
  }

  void write_padded(int width, std::string_view text) {
    const auto room = static_cast<std::size_t>(std::abs(width));
    const std::size_t padding = room > text.size() ? room - text.size() : 0;
    context_.spend_on_bytes(padding + text.size());
    if (width < 0) to_.append(text);
    if (padding > 0) std::memset(to_.reserve(padding), ' ', padding);
    to_.commit(padding);
    if (width >= 0) to_.append(text);
  }

  void write_string(const Directive& directive, std::string_view text) {
    if (!directive.has_only("-")) refuse(disputed);
    if (directive.width != 0 || directive.precision >= 0) context_.require_bytes(text);
    write_padded(directive.width, text.substr(0, static_cast<std::size_t>(directive.precision)));
  }

  void write_character(const Directive& directive, const Value& value) {
    std::optional<double> code;
    if (value.is_number()) {
      code = value.number;
    } else if (value.kind != Value::Kind::string) {
      code = whole_number(value.text(), context_.dialect);
    }
    const bool is_sure =
        code ? value.kind != Value::Kind::doubtful && *code >= 1 && *code < 256 : value.size != 0;
    if (!is_sure || directive.precision >= 0) refuse(disputed);
    const char byte = code ? static_cast<char>(static_cast<int>(*code)) : value.data[0];
    context_.admit({&byte, 1});
    write_string(directive, {&byte, 1});
  }

  void write_signed(const Directive& directive, double number) {
    if (context_.dialect == Dialect::old_mawk)
      number = std::clamp(number, -largest_int, largest_int);
    if (std::fabs(number) > largest_exact || directive.has('#')) refuse(disputed);
    const auto whole = static_cast<long long>(number);
    if (directive.precision < 0 && directive.has_only("-")) {
      return write_padded(directive.width, Decimal(whole));
    }
    write_integer(directive, whole);
  }

  void write_unsigned(const Directive& directive, double number) {
    const double largest =
        context_.dialect == Dialect::old_mawk ? 2 * largest_int + 1 : largest_exact;
    if (number < 0 || number > largest || !directive.has_only("-0#")) refuse(disputed);
    if (directive.has('#') && (number < 1 || directive.width != 0 || directive.precision >= 0))
      refuse(disputed);
    write_integer(directive, static_cast<long long>(number));
  }

  void write_integer(const Directive& directive, long long number) {
    const bool has_sign_flag = directive.has('+') || directive.has(' ');
    if (directive.precision == 0 && number == 0) refuse(disputed);
    if (directive.precision >= 0 && (directive.has('0') || has_sign_flag)) refuse(disputed);
    write_through_libc(directive, "ll", number);
  }

  template <typename Number>
  void write_through_libc(const Directive& directive, std::string_view modifier, Number number) {
    constexpr std::size_t most_digits = 320;
    const std::string format =
        concatenate({"%", directive.flags, "*.*", modifier, {&directive.letter, 1}});
    const std::size_t room =
        static_cast<std::size_t>(std::abs(directive.width) + std::abs(directive.precision)) +
        most_digits;
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
    const auto size = static_cast<std::size_t>(std::snprintf(
        to_.reserve(room), room, format.c_str(), directive.width, directive.precision, number));
#pragma GCC diagnostic pop
    to_.commit(size);
    context_.spend(steps_for_snprintf + size);
  }

  Context& context_;
  Conversions& convert_;
  Buffer& to_;
  std::string_view rest_;
  std::span<const Value> values_;
};

}  // namespace

void Conversions::append_formatted(Buffer& to, std::span<const Value> values) {
  context_.spend(values.front().size / 2);
  Formatter(context_, *this, to, values).run();
}

}  // namespace spry::utilities::awk
