#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string_view>

#include "base/buffer.hpp"

namespace spry::utilities {

/// Beyond this much input, starting the real program costs little beside the work.
constexpr std::size_t largest_input = std::size_t{256} << 10;

/// Far more than is usual, since to decline for it throws work away.
constexpr std::size_t largest_output = std::size_t{32} << 20;

/// Removes the first line from `text`, and returns it without its newline.
inline std::string_view take_line(std::string_view& text, char end = '\n') {
  const std::string_view line = text.substr(0, text.find(end));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

inline void append_line(Buffer& output, std::string_view line, char end = '\n') {
  output.append(line);
  output.push_back(end);
}

inline bool has_nul(std::string_view text) { return text.find('\0') != std::string_view::npos; }

/// Counts the places from `first` to `end`. `holds` has no branch, and the count of a block is one
/// byte, so that the compiler takes many places at a time.
template <typename Test>
std::size_t count_places(std::size_t first, std::size_t end, Test holds) {
  constexpr std::size_t block_size = 128;
  std::size_t total = 0;
  for (; first + block_size <= end; first += block_size) {
    unsigned char in_block = 0;
    for (std::size_t i = 0; i < block_size; ++i)
      in_block = static_cast<unsigned char>(in_block + (holds(first + i) ? 1 : 0));
    total += in_block;
  }
  for (; first < end; ++first) total += holds(first) ? 1U : 0U;
  return total;
}

std::size_t count_newlines(std::string_view text);

/// Appends `count`, with spaces in front to make `width`.
void append_count(Buffer& output, std::size_t count, std::size_t width = 0);

/// Removes the decimal digits that `text` starts with. Empty if there are none, or too many.
std::optional<std::size_t> take_count(std::string_view& text);

/// As `take_count`, for a text that holds nothing else.
std::optional<std::size_t> parse_count(std::string_view text);

}  // namespace spry::utilities
