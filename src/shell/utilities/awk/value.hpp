#pragma once

#include <cstdint>
#include <string_view>

namespace spry::utilities::awk {

/// A scalar. Its text lies in the program, the input or the run's pool, and so outlives the run.
struct Value {
  enum class Kind : std::uint8_t {
    unset,
    number,
    string,
    input,     // Also a number, if it looks like one.
    doubtful,  // Either `string` or `input`, or if empty `unset`. We refuse if it matters which.
  };

  static Value of(double number) { return {number, "", 0, Kind::number}; }
  static Value of(std::string_view text, Kind kind = Kind::string) {
    return {0, text.data(), static_cast<std::uint32_t>(text.size()), kind};
  }
  static Value of_count(std::size_t count) { return of(static_cast<double>(count)); }
  static Value of_input(std::string_view text) { return of(text, Kind::input); }

  bool is_number() const { return kind == Kind::number; }

  bool may_be_unset() const { return kind == Kind::unset || (kind == Kind::doubtful && size == 0); }

  /// Empty for a number.
  std::string_view text() const { return {data, size}; }

  double number = 0;
  const char* data = "";
  std::uint32_t size = 0;
  Kind kind = Kind::unset;
};

}  // namespace spry::utilities::awk
