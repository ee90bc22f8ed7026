#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/buffer.hpp"
#include "shell/builtins/format.hpp"

namespace spry::builtins {

/// A conversion specification, without its letter.
struct Layout {
  bool to_left = false;
  bool with_zeros = false;
  bool is_alternative = false;
  bool is_grouped = false;
  char positive_sign = 0;
  int width = 0;
  int precision = -1;
};

/// Lays out printf's fields. However wide they are, only a little is held in memory.
class FieldWriter {
 public:
  static constexpr int most_real_precision = 1 << 20;

  FieldWriter(Buffer& out, FormatHost& host) : out_(out), host_(host) {}

  void put_text(const Layout& layout, std::string_view text);
  void put_signed(const Layout& layout, std::int64_t value);
  void put_unsigned(const Layout& layout, char letter, std::uint64_t value);

  /// A value that is not `is_long` is written as a double is.
  void put_real(const Layout& layout, char letter, long double value, bool is_long);

  void drain_if_large();
  bool cannot_write() const { return cannot_write_; }

  /// How many bytes have been written, drained or not.
  std::size_t total() const { return drained_ + out_.size(); }

 private:
  void put_repeated(char c, std::size_t count);
  void put_field(const Layout& layout, std::string_view prefix, std::size_t zeros,
                 std::string_view body);

  template <unsigned base>
  void put_digits(const Layout& layout, std::string_view prefix, std::uint64_t value,
                  const char* alphabet = "0123456789");

  Buffer& out_;
  FormatHost& host_;
  std::size_t drained_ = 0;
  bool cannot_write_ = false;
};

}  // namespace spry::builtins
