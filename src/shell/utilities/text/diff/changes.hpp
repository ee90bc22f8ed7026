#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

namespace spry::utilities::diff {

/// Each with its newline, if it has one.
using Lines = std::span<const std::string_view>;

/// With more in a file, GNU's diff may settle for a longer script.
constexpr std::size_t most_lines = 4000;

/// Line numbers from 0, without `end`.
struct Range {
  std::size_t size() const { return end - begin; }

  std::size_t begin;
  std::size_t end;
};

struct Change {
  Range removed;
  Range added;
};

/// The changes that GNU's diff chooses, of the many that turn one file into the other. Its choice
/// depends on how many lines of context it is to show.
std::vector<Change> find_changes(Lines before, Lines after, std::size_t context);

}  // namespace spry::utilities::diff
