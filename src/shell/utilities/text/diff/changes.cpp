#include "shell/utilities/text/diff/changes.hpp"

#include <algorithm>
#include <bit>
#include <functional>

#include "shell/utilities/text/diff/side.hpp"

namespace spry::utilities::diff {
namespace {

class Numbering {
 public:
  explicit Numbering(std::size_t lines) : slots_(std::bit_ceil(2 * lines + 1), vacant) {}

  Side side_of(Lines lines) {
    Side side = {std::vector<int>(lines.size()), std::vector<std::uint8_t>(lines.size() + 1)};
    for (std::size_t i = 0; i < lines.size(); ++i) side.kinds[i] = number(lines[i]);
    return side;
  }

 private:
  static constexpr int vacant = -1;

  int number(std::string_view line) {
    for (std::size_t hash = std::hash<std::string_view>()(line);; ++hash) {
      int& slot = slots_[hash & (slots_.size() - 1)];
      if (slot == vacant) {
        slot = static_cast<int>(texts_.size());
        texts_.push_back(line);
      }
      if (texts_[static_cast<std::size_t>(slot)] == line) return slot;
    }
  }

  std::vector<int> slots_;
  std::vector<std::string_view> texts_;
};

Range take_changed(const Side& side, std::size_t& at, std::size_t skipped) {
  const std::size_t begin = at;
  while (side.changed[at] != 0) ++at;
  return {skipped + begin, skipped + at};
}

}  // namespace

std::vector<Change> find_changes(Lines before, Lines after, std::size_t context) {
  const std::size_t shorter = std::min(before.size(), after.size());
  std::size_t head = 0;
  while (head < shorter && before[head] == after[head]) ++head;
  head -= std::min(head, context);
  std::size_t tail = 0;
  while (head + tail < shorter &&
         before[before.size() - 1 - tail] == after[after.size() - 1 - tail])
    ++tail;
  tail -= std::min(tail, context);
  before = before.subspan(head, before.size() - head - tail);
  after = after.subspan(head, after.size() - head - tail);

  Numbering numbering(before.size() + after.size());
  Side left = numbering.side_of(before);
  Side right = numbering.side_of(after);
  mark_unmatched(left, right);
  mark_unmatched(right, left);
  mark_shortest_edit(left, right);
  slide_changes(left, right);
  slide_changes(right, left);

  std::vector<Change> changes;
  for (std::size_t i = 0, j = 0; i <= before.size(); ++i, ++j) {
    const Change change = {take_changed(left, i, head), take_changed(right, j, head)};
    if (change.removed.size() + change.added.size() != 0) changes.push_back(change);
  }
  return changes;
}

}  // namespace spry::utilities::diff
