#include "shell/builtins/format.hpp"

#include <algorithm>
#include <cerrno>
#include <cinttypes>
#include <climits>
#include <cstdlib>

#include "base/quoting.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "shell/builtins/bash_features.hpp"
#include "shell/builtins/escapes.hpp"
#include "shell/builtins/format_fields.hpp"
#include "sys/error.hpp"

namespace spry::builtins {
namespace {

class Formatter {
 public:
  Formatter(Buffer& out, std::span<const std::string_view> arguments, FormatHost& host,
            FormatExtensions* extensions)
      : out_(out),
        fields_(out, host),
        arguments_(arguments),
        host_(host),
        extensions_(extensions) {}

  int run(std::string_view text) {
    do {
      next_ = used_ = 0;
      rest_ = text;
      total_before_pass_ = fields_.total();
      while (!rest_.empty() && !has_ended()) step();
      arguments_ = arguments_.subspan(std::min(used_, arguments_.size()));
      fields_.drain_if_large();
    } while (used_ > 0 && !arguments_.empty() && !has_ended());
    return fields_.cannot_write() ? 1 : status_;
  }

 private:
  void step() {
    const char c = rest_[0];
    if (c == '\\')
      return extensions_ == nullptr ? append_escape(out_, rest_)
                                    : take_escape(out_, rest_, EscapePlace::format);
    rest_.remove_prefix(1);
    if (c != '%' || accept('%')) return out_.push_back(c);
    if (accept('s')) return out_.append(take_argument(0));
    if (accept('d')) return put_plain_decimal(take_argument(0));
    convert();
  }

  bool accept(char c) {
    if (!rest_.starts_with(c)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  /// `position` counts from 1; 0 means the next.
  std::string_view take_argument(std::size_t position) {
    next_ = position != 0 ? position : next_ + 1;
    used_ = std::max(used_, next_);
    return next_ <= arguments_.size() ? arguments_[next_ - 1] : "";
  }

  int take_digits() {
    std::int64_t value = 0;
    for (; !rest_.empty() && is_digit(rest_[0]); rest_.remove_prefix(1)) {
      value = std::min<std::int64_t>(value * 10 + (rest_[0] - '0'), INT_MAX);
    }
    return static_cast<int>(value);
  }

  /// The n of `n$`, or 0.
  std::size_t take_position() {
    const std::string_view before = rest_;
    const int position = take_digits();
    if (position > 0 && accept('$')) return static_cast<std::size_t>(position);
    rest_ = before;
    return 0;
  }

  int take_size() {
    if (!accept('*')) return take_digits();
    const auto size = static_cast<std::int64_t>(
        integer(take_argument(extensions_ == nullptr ? take_position() : 0), true));
    return static_cast<int>(std::clamp<std::int64_t>(size, -INT_MAX, INT_MAX));
  }

  Layout take_layout() {
    Layout layout;
    for (;;) {
      if (accept('-')) {
        layout.to_left = true;
      } else if (accept('0')) {
        layout.with_zeros = true;
      } else if (accept('#')) {
        layout.is_alternative = true;
      } else if (accept('+')) {
        layout.positive_sign = '+';
      } else if (accept(' ')) {
        if (layout.positive_sign == 0) layout.positive_sign = ' ';
      } else if (extensions_ != nullptr && accept('\'')) {
        layout.is_grouped = true;
      } else {
        break;
      }
    }
    const int width = take_size();
    layout.to_left |= width < 0;
    layout.width = std::abs(width);
    if (!accept('.')) return layout;
    const bool is_void = extensions_ != nullptr && accept('-');
    layout.precision = take_size();
    if (is_void) layout.precision = -1;
    return layout;
  }

  void convert() {
    const char* const start = rest_.data();
    const std::size_t position = extensions_ == nullptr ? take_position() : 0;
    const Layout layout = take_layout();
    bool is_long = false;
    for (; extensions_ != nullptr && !rest_.empty() && std::strchr("hjlLtz", rest_[0]) != nullptr;
         rest_.remove_prefix(1)) {
      is_long |= rest_[0] == 'L';
    }
    if (rest_.empty()) {
      if (extensions_ == nullptr) return stop({"missing format character"});
      return stop({"`%", {start, rest_.data()}, "': missing format character"});
    }
    const char letter = rest_[0];
    rest_.remove_prefix(1);
    if (layout.width == INT_MAX || layout.precision == INT_MAX) {
      return stop({"%", {start, rest_.data()}, ": the field is too wide"});
    }
    if (letter == '(' && extensions_ != nullptr) return put_time(layout, start);
    const std::string_view argument = take_argument(position);
    switch (letter) {
      case 's': return fields_.put_text(layout, argument);
      case 'c':
        return fields_.put_text({.to_left = layout.to_left, .width = layout.width},
                                {argument.data(), 1});
      case 'b': return put_unescaped(layout, argument);
      case 'd':
      case 'i': return put_signed(layout, argument);
      case 'o':
      case 'u':
      case 'x':
      case 'X': return fields_.put_unsigned(layout, letter, integer(argument, false));
      default: break;
    }
    if (std::string_view("aAeEfFgG").find(letter) != std::string_view::npos) {
      return put_real(layout, letter, argument, is_long);
    }
    if (extensions_ != nullptr) return convert_extension(layout, letter, argument);
    stop({"%",
          {start, rest_.data()},
          ": invalid directive",
          bash_note("printf", std::string{'%', letter})});
  }

  void convert_extension(Layout layout, char letter, std::string_view argument) {
    if (letter == 'n') {
      const auto count = static_cast<std::int64_t>(fields_.total() - total_before_pass_);
      if (argument.empty() || extensions_->store_count(argument, count)) return;
      has_stopped_ = true;
      status_ = 1;
      return;
    }
    if (letter != 'q' && letter != 'Q')
      return stop({"`", {&letter, 1}, "': invalid format character"});
    if (letter == 'Q' && layout.precision >= 0) {
      argument = argument.substr(0, static_cast<std::size_t>(std::exchange(layout.precision, -1)));
    }
    fields_.put_text(layout, quoted_as(Quoting::backslashes, argument, host_.is_utf8()));
  }

  /// `start` follows the `%`.
  void put_time(const Layout& layout, const char* start) {
    std::size_t size = 0;
    for (int depth = 1; size < rest_.size(); ++size) {
      depth += rest_[size] == '(' ? 1 : rest_[size] == ')' ? -1 : 0;
      if (depth == 0) break;
    }
    const std::string_view format = rest_.substr(0, size);
    rest_.remove_prefix(std::min(size + 1, rest_.size()));
    if (!accept('T')) {
      host_.complain({"warning: `", rest_.substr(0, 1), "': invalid time format specification"});
      rest_ = {start, rest_.data() + rest_.size()};
      return out_.push_back('%');
    }
    const bool is_given = next_ < arguments_.size();
    const auto time = static_cast<std::int64_t>(integer(take_argument(0), true));
    fields_.put_text(layout,
                     extensions_->time_text(format.empty() ? "%X" : format, is_given ? time : -1));
  }

  void take_escape(Buffer& out, std::string_view& text, EscapePlace place) {
    const Escape escape = append_bash_escape(out, text, place, host_.is_utf8());
    has_stopped_ |= escape == Escape::ends_output;
    if (escape != Escape::lacks_digits) return;
    host_.complain(
        {"missing ", text[0] == 'x' ? "hex" : "unicode", " digit for \\", text.substr(0, 1)});
  }

  void unescape(Buffer& out, std::string_view text) {
    if (extensions_ == nullptr) {
      has_stopped_ |= !append_unescaped(out, text);
      return;
    }
    for (copy_plain_text(out, text); !text.empty(); copy_plain_text(out, text)) {
      take_escape(out, text, EscapePlace::argument);
      if (has_stopped_) return;
    }
  }

  void put_unescaped(const Layout& layout, std::string_view argument) {
    if (layout.width == 0 && layout.precision < 0) return unescape(out_, argument);
    Buffer text;
    unescape(text, argument);
    fields_.put_text(layout, text.view());
  }

  void put_plain_decimal(std::string_view argument) {
    if (std::int64_t value = 0; parse_canonical(argument, value)) return out_.append(argument);
    put_signed({}, argument);
  }

  void put_signed(const Layout& layout, std::string_view argument) {
    fields_.put_signed(layout, static_cast<std::int64_t>(integer(argument, true)));
  }

  [[gnu::noinline]] void put_real(const Layout& layout, char letter, std::string_view argument,
                                  bool is_long) {
    if (layout.precision > FieldWriter::most_real_precision)
      return stop({"the precision is too large"});
    is_long |= extensions_ != nullptr && extensions_->has_long_reals();
    fields_.put_real(layout, letter, real(argument, is_long), is_long);
  }

  static bool is_character_constant(std::string_view argument) {
    return argument.starts_with('\'') || argument.starts_with('"');
  }

  std::uint32_t character_code(std::string_view text) {
    if (text.empty()) return 0;
    const auto byte = static_cast<unsigned char>(text[0]);
    if (byte < 0x80 || !host_.is_utf8()) return byte;
    const utf8::Character character = utf8::decode(text);
    return character.length > 1 ? character.code : byte;
  }

  std::uint64_t integer(std::string_view argument, bool is_signed) {
    if (std::int64_t value = 0; parse_canonical(argument, value)) {
      return static_cast<std::uint64_t>(value);
    }
    if (is_character_constant(argument)) return character_code(argument.substr(1));
    if (argument.empty()) return 0;
    char* end = nullptr;
    errno = 0;
    const std::uint64_t value =
        is_signed ? static_cast<std::uint64_t>(strtoimax(argument.data(), &end, 0))
                  : strtoumax(argument.data(), &end, 0);
    check_conversion(argument, argument.data(), end);
    return value;
  }

  long double real(std::string_view argument, bool is_long) {
    if (is_character_constant(argument)) return character_code(argument.substr(1));
    std::string text(argument);
    if (const std::string_view point = host_.number_style().point; point != ".") {
      std::ranges::replace(text, '.', ',');  // It is no part of a number there.
      if (const std::size_t at = argument.find(point); at != std::string_view::npos)
        text.replace(at, point.size(), ".");
    }
    char* end = nullptr;
    errno = 0;
    const long double value =
        is_long ? std::strtold(text.c_str(), &end) : std::strtod(text.c_str(), &end);
    check_conversion(argument, text.c_str(), end);
    return value;
  }

  void check_conversion(std::string_view argument, const char* start, const char* end) {
    if (*end == '\0' && errno != ERANGE) return;
    if (*end == '\0' && extensions_ != nullptr) {
      return host_.complain({"warning: ", argument, ": ", sys::error_text(ERANGE)});
    }
    const char* problem = sys::error_text(ERANGE);
    if (extensions_ != nullptr) {
      const char second = argument.size() > 1 && argument[0] == '0' ? argument[1] : '\0';
      problem = is_digit(second) ? "invalid octal number"
                : second == 'x'  ? "invalid hex number"
                                 : "invalid number";
    } else if (*end != '\0') {
      problem = end == start ? "expected numeric value" : "not completely converted";
    }
    host_.complain({argument, ": ", problem});
    status_ = 1;
  }

  bool has_ended() const { return has_stopped_ || fields_.cannot_write(); }

  [[gnu::cold]] void stop(std::initializer_list<std::string_view> pieces) {
    host_.complain(pieces);
    has_stopped_ = true;
    status_ = extensions_ != nullptr ? 1 : 2;
  }

  Buffer& out_;
  FieldWriter fields_;
  std::span<const std::string_view> arguments_;  // Those left for this pass over the format.
  FormatHost& host_;
  FormatExtensions* extensions_;
  std::size_t total_before_pass_ = 0;
  std::string_view rest_;
  std::size_t next_ = 0;
  std::size_t used_ = 0;
  int status_ = 0;
  bool has_stopped_ = false;
};

}  // namespace

int format(Buffer& out, std::string_view text, std::span<const std::string_view> arguments,
           FormatHost& host, FormatExtensions* extensions) {
  return Formatter(out, arguments, host, extensions).run(text);
}

}  // namespace spry::builtins
