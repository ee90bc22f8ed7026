#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "shell/utilities/awk/context.hpp"

namespace spry::utilities::awk {

/// What RS asks for.
class Terminator {
 public:
  Terminator() = default;
  Terminator(Context& context, std::string_view text);

  bool is_paragraph() const { return text_.empty(); }

 private:
  friend class Reader;

  std::string_view text_ = "\n";
  Ref<Pattern> pattern_;
};

/// Cuts one input into records.
class Reader {
 public:
  /// How much the real programs read at first.
  static constexpr std::size_t block_size = 4096;

  Reader() = default;
  explicit Reader(std::string_view text) : rest_(text), size_(text.size()) {}

  std::optional<std::string_view> next(Context& context, const Terminator& terminator);

  std::size_t size() const { return size_; }
  std::size_t position() const { return size_ - rest_.size(); }

 private:
  std::string_view cut(std::size_t start, std::size_t end);
  std::optional<std::string_view> next_paragraph();

  std::string_view rest_;
  std::size_t size_ = 0;
};

}  // namespace spry::utilities::awk
