#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/buffer.hpp"

namespace spry::expand {

/// The terms of `{1..9}`, `{01..99..2}` or `{a..z}`.
class BraceSequence {
 public:
  /// `text` is what stands between the braces. Empty if that is no sequence.
  static std::optional<BraceSequence> parse(std::string_view text);

  std::uint64_t size() const { return size_; }
  void append_term(Buffer& out, std::uint64_t index) const;

 private:
  std::uint64_t first_ = 0;  // These two wrap around, so they may be negative.
  std::uint64_t step_ = 0;
  std::uint64_t size_ = 0;
  std::size_t width_ = 0;
  bool has_letters_ = false;
};

}  // namespace spry::expand
