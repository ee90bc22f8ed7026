#include "shell/utilities/text/diff/side.hpp"

namespace spry::utilities::diff {
namespace {

/// Changed lines in a row.
struct Run {
  std::size_t size() const { return end - begin; }
  bool can_rise() const { return begin > 0 && side.kinds[begin - 1] == side.kinds[end - 1]; }
  bool can_sink() const { return end < side.kinds.size() && side.kinds[begin] == side.kinds[end]; }

  void rise() {
    side.changed[--begin] = 1;
    side.changed[--end] = 0;
    --gap;
  }

  void sink() {
    side.changed[begin++] = 0;
    side.changed[end++] = 1;
    ++gap;
  }

  void join_neighbours() {
    while (begin > 0 && side.changed[begin - 1] != 0) --begin;
    while (side.changed[end] != 0) ++end;
  }

  Side& side;
  std::size_t begin = 0;
  std::size_t end = 0;
  std::size_t gap = 0;  // How many unchanged lines come before it.
};

/// For each gap between unchanged lines, whether it holds a change.
std::vector<std::uint8_t> filled_gaps(const Side& side) {
  std::vector<std::uint8_t> gaps(side.changed.size() + 1);
  std::size_t gap = 0;
  for (const std::uint8_t is_changed : side.changed) {
    gaps[gap] |= is_changed;
    if (is_changed == 0) ++gap;
  }
  return gaps;
}

void place(Run& run, const std::vector<std::uint8_t>& other_gaps) {
  std::size_t highest_gap = 0;
  for (std::size_t size = 0; size != run.size();) {
    size = run.size();
    for (; run.can_rise(); run.join_neighbours()) run.rise();
    highest_gap = run.gap;
    for (; run.can_sink(); run.join_neighbours()) run.sink();
  }
  std::size_t facing = run.gap;
  while (facing > highest_gap && other_gaps[facing] == 0) --facing;
  while (other_gaps[facing] != 0 && run.gap > facing) run.rise();
}

}  // namespace

void slide_changes(Side& side, const Side& other) {
  const std::vector<std::uint8_t> other_gaps = filled_gaps(other);
  for (Run run = {side}; run.end <= side.kinds.size(); run.begin = ++run.end, ++run.gap) {
    run.join_neighbours();
    if (run.size() != 0) place(run, other_gaps);
  }
}

}  // namespace spry::utilities::diff
