#include <algorithm>
#include <span>

#include "shell/utilities/text/diff/side.hpp"

namespace spry::utilities::diff {
namespace {

// How often the other file has a line.
constexpr std::uint8_t seldom = 0;
constexpr std::uint8_t never = 1;
constexpr std::uint8_t often = 2;

using Stretch = std::span<std::uint8_t>;

/// Rounded down to a power of two, and at least 1.
std::size_t rough_square_root(std::size_t number) {
  std::size_t root = 1;
  while (4 * root * root <= number) root *= 2;
  return root;
}

/// The edge ends after three unmatched lines in a row, or at one that is past the eighth line.
template <typename Iterator>
void spare_edge(Iterator first, Iterator last) {
  int in_a_row = 0;
  for (Iterator line = first; line != last && in_a_row < 3; ++line) {
    if (*line == never && line - first >= 8) return;
    in_a_row = *line == never ? in_a_row + 1 : 0;
    if (*line == often) *line = seldom;
  }
}

/// Gives back the common lines of a stretch that starts and ends with unmatched ones, unless they
/// are few, scattered, and away from its edges.
void spare_common_lines(Stretch stretch) {
  const bool are_many = 4 * std::ranges::count(stretch, often) > std::ssize(stretch);
  const std::size_t longest_group = are_many ? 0 : rough_square_root(stretch.size() / 4);
  for (auto group = stretch.begin(); group != stretch.end();) {
    const auto end = std::find(group, stretch.end(), never);
    if (static_cast<std::size_t>(end - group) > longest_group) std::fill(group, end, seldom);
    group = end + 1;
  }
  spare_edge(stretch.begin(), stretch.end());
  spare_edge(stretch.rbegin(), stretch.rend());
}

}  // namespace

void mark_unmatched(Side& side, const Side& other) {
  std::vector<std::size_t> counts(side.kinds.size() + other.kinds.size());
  for (const int kind : other.kinds) ++counts[static_cast<std::size_t>(kind)];
  const std::size_t many = 5 * rough_square_root(side.kinds.size() / 64);
  std::vector<std::uint8_t>& marks = side.changed;
  for (std::size_t i = 0; i < side.kinds.size(); ++i) {
    const std::size_t count = counts[static_cast<std::size_t>(side.kinds[i])];
    marks[i] = count == 0 ? never : count > many ? often : seldom;
  }
  for (auto first = marks.begin(); first != marks.end();) {
    if (*first != never) {
      *first++ = seldom;
      continue;
    }
    auto last = std::find(first, marks.end(), seldom);
    while (last[-1] == often) --last;
    spare_common_lines({first, last});
    first = last;
  }
}

}  // namespace spry::utilities::diff
