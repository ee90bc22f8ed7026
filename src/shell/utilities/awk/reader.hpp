#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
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

  [[gnu::always_inline]] std::optional<std::string_view> next(Context& context,
                                                              const Terminator& terminator) {
    if (rest_.empty()) return std::nullopt;
    if (terminator.text_.size() != 1)
      return terminator.is_paragraph() ? next_paragraph()
                                       : next_match(context, *terminator.pattern_);
    const void* found = std::memchr(rest_.data(), terminator.text_[0], rest_.size());
    const std::size_t end =
        found == nullptr ? rest_.size()
                         : static_cast<std::size_t>(static_cast<const char*>(found) - rest_.data());
    return cut(end, end + 1);
  }

  std::size_t size() const { return size_; }
  std::size_t position() const { return size_ - rest_.size(); }

  /// Whether the real program would have read to the end by now.
  bool has_taken_all() const { return size_ <= block_size || rest_.empty(); }

 private:
  [[gnu::always_inline]] std::string_view cut(std::size_t start, std::size_t end) {
    const std::string_view record(rest_.data(), start);
    rest_.remove_prefix(std::min(end, rest_.size()));
    return record;
  }

  std::optional<std::string_view> next_match(Context& context, const Pattern& pattern);
  std::optional<std::string_view> next_paragraph();

  std::string_view rest_;
  std::size_t size_ = 0;
};

}  // namespace spry::utilities::awk
