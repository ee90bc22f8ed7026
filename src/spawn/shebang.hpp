#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace spry::spawn {

/// How much of a file Linux reads for its `#!` line, in every release since 5.1.
constexpr std::size_t shebang_room = 256;

struct Shebang {
  std::string_view interpreter;
  std::string_view argument;  // All the rest of the line, as one word; may be empty.
};

/// Reads a file's first bytes as the kernel does. Empty if there is no such line, or if kernels
/// would differ over it because it is long.
constexpr std::optional<Shebang> parse_shebang(std::string_view head) {
  constexpr std::size_t longest_on_any_kernel = 126;
  std::size_t end = 0;
  while (end < head.size() && head[end] != '\n' && head[end] != '\0') ++end;
  if (end < 2 || end > longest_on_any_kernel || head[0] != '#' || head[1] != '!')
    return std::nullopt;
  const auto is_blank = [&](std::size_t at) { return head[at] == ' ' || head[at] == '\t'; };
  std::size_t start = 2;
  while (start < end && is_blank(start)) ++start;
  while (end > start && is_blank(end - 1)) --end;
  std::size_t gap = start;
  while (gap < end && !is_blank(gap)) ++gap;
  std::size_t rest = gap;
  while (rest < end && is_blank(rest)) ++rest;
  return Shebang{{head.data() + start, gap - start}, {head.data() + rest, end - rest}};
}

}  // namespace spry::spawn
