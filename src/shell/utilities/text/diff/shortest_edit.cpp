// The method in linear space of E. Myers, "An O(ND) Difference Algorithm and Its Variations", 1986.

#include <algorithm>
#include <climits>

#include "shell/utilities/text/diff/side.hpp"

namespace spry::utilities::diff {
namespace {

/// The lines of a file that are not marked yet.
struct Candidates {
  explicit Candidates(Side& side) {
    for (std::size_t i = 0; i < side.kinds.size(); ++i) {
      if (side.changed[i] != 0) continue;
      kinds.push_back(side.kinds[i]);
      marks.push_back(&side.changed[i]);
    }
  }

  int size() const { return static_cast<int>(kinds.size()); }

  void mark(int begin, int end) {
    std::for_each(marks.begin() + begin, marks.begin() + end, [](std::uint8_t* at) { *at = 1; });
  }

  std::vector<int> kinds;
  std::vector<std::uint8_t*> marks;
};

/// So many lines into each file. It lies on diagonal x - y.
struct Point {
  int x;
  int y;
};

/// How far a search from one corner has come on every second diagonal from `low` to `high`.
struct Frontier {
  Frontier(int* storage, Point corner, int nowhere)
      : reach(storage), low(corner.x - corner.y), high(low), unreached(nowhere) {
    reach[low] = corner.x;
  }

  void widen(Point from, Point to) {
    low += low > from.x - to.y ? -1 : 1;
    high += high < to.x - from.y ? 1 : -1;
    if (low - 1 < lowest) reach[low - 1] = unreached;
    if (high + 1 > highest) reach[high + 1] = unreached;
    lowest = std::min(lowest, low);
    highest = std::max(highest, high);
  }

  bool covers(int diagonal) const { return diagonal >= low && diagonal <= high; }

  int* reach;  // The x, by diagonal.
  int low;
  int high;
  int unreached;
  int lowest = low;
  int highest = high;
};

class EditSearch {
 public:
  EditSearch(Side& before, Side& after)
      : left_(before),
        right_(after),
        reaches_(2 * (left_.kinds.size() + right_.kinds.size() + 3)) {}

  void run() { solve({0, 0}, {left_.size(), right_.size()}); }

 private:
  bool is_match(int x, int y) const { return left_.kinds.begin()[x] == right_.kinds.begin()[y]; }

  Point skip_forward(Point at, Point limit) const {
    while (at.x < limit.x && at.y < limit.y && is_match(at.x, at.y)) at = {at.x + 1, at.y + 1};
    return at;
  }

  Point skip_back(Point at, Point limit) const {
    while (at.x > limit.x && at.y > limit.y && is_match(at.x - 1, at.y - 1)) {
      at = {at.x - 1, at.y - 1};
    }
    return at;
  }

  void solve(Point from, Point to) {
    from = skip_forward(from, to);
    to = skip_back(to, from);
    if (from.x == to.x || from.y == to.y) {
      left_.mark(from.x, to.x);
      right_.mark(from.y, to.y);
      return;
    }
    const Point middle = meet(from, to);
    solve(from, middle);
    solve(middle, to);
  }

  /// Taking the highest diagonal first decides between paths of one length as GNU's diff does.
  Point meet(Point from, Point to) {
    int* const origin = reaches_.data() + right_.size() + 1;
    Frontier ahead(origin, from, -1);
    Frontier back(origin + reaches_.size() / 2, to, INT_MAX);
    const bool is_odd = (ahead.low - back.low) % 2 != 0;
    while (true) {
      ahead.widen(from, to);
      for (int k = ahead.high; k >= ahead.low; k -= 2) {
        const int x = std::max(ahead.reach[k - 1] + 1, ahead.reach[k + 1]);
        const Point end = skip_forward({x, x - k}, to);
        ahead.reach[k] = end.x;
        if (is_odd && back.covers(k) && back.reach[k] <= end.x) return end;
      }
      back.widen(from, to);
      for (int k = back.high; k >= back.low; k -= 2) {
        const int x = std::min(back.reach[k - 1], back.reach[k + 1] - 1);
        const Point end = skip_back({x, x - k}, from);
        back.reach[k] = end.x;
        if (!is_odd && ahead.covers(k) && ahead.reach[k] >= end.x) return end;
      }
    }
  }

  Candidates left_;
  Candidates right_;
  std::vector<int> reaches_;
};

}  // namespace

void mark_shortest_edit(Side& before, Side& after) { EditSearch(before, after).run(); }

}  // namespace spry::utilities::diff
