#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "base/arena.hpp"
#include "shell/pattern/locale_file.hpp"

namespace spry::pattern {

/// The order that glibc's strcoll gives to texts in some locale.
class Collation {
 public:
  /// The order of bytes.
  Collation() = default;

  /// `file` must last for good.
  explicit Collation(const LocaleFile& file);

  /// A number stands for a collation, in GlobOptions. It is 0 for the order of bytes.
  static Collation numbered(std::uint32_t number);
  std::uint32_t number() const { return number_; }

  /// Negative, zero or positive. Texts that differ may compare equal.
  int compare(std::string_view left, std::string_view right) const;

  /// A text whose order as bytes is that of `text`, in a collation other than that of bytes.
  std::string_view key(std::string_view text, Arena& arena) const;

  /// Those that compare equal are put in the order of bytes.
  void sort(std::span<std::string_view> texts) const;

 private:
  std::uint32_t number_ = 0;
};

}  // namespace spry::pattern
