#include "shell/utilities/awk/ambiguity.hpp"

#include <vector>

namespace spry::utilities::awk {
namespace {

using regex::Instruction;
using Code = Instruction::Code;

/// What is known about two paths through a pattern that have read the same text.
enum Fact : unsigned {
  have_parted = 1,
  start_first = 2,  // No match starts earlier.
  end_last = 4,     // None ends later.
  all_facts = 7,
};

/// A point of the pattern. Each instruction has two, the second for within a run.
struct Point {
  static constexpr unsigned none = ~0U;

  bool reads = false;
  regex::ByteSet bytes = {};
  unsigned next = none;  // None at the end.
  unsigned other = none;
  unsigned facts = 0;
};

bool is_any_text(const regex::Regex& regex, const Instruction& step) {
  return step.code == Code::run && step.most == regex::unbounded &&
         regex.sets[step.operand].is_full();
}

/// The first instruction from `at` on that does more than mark a group.
const Instruction& next_work(const regex::Regex& regex, std::size_t at) {
  while (regex.program[at].code == Code::save) ++at;
  return regex.program[at];
}

void add_points(const regex::Regex& regex, unsigned at, std::vector<Point>& points) {
  const Instruction& step = regex.program[at];
  const unsigned after = 2 * at + 2;
  Point first = {.next = after};
  Point second;
  if (step.code == Code::byte || step.code == Code::set || step.code == Code::run) {
    first.reads = true;
    step.code == Code::byte ? first.bytes.add(static_cast<char>(step.value))
                            : first.bytes.add(regex.sets[step.operand]);
  }
  if (step.code == Code::run) {
    const bool is_last = is_any_text(regex, step) && next_work(regex, at + 1).code == Code::accept;
    const unsigned reader = step.least == 0 ? after - 1 : after - 2;
    second = {.next = reader, .other = after, .facts = is_last ? end_last : 0U};
    if (step.most != 1) first.next = step.least == 0 ? after - 2 : after - 1;
    if (step.least == 0) std::swap(first, second);
  }
  if (step.code == Code::split) first.other = 2U * step.operand;
  if (step.code == Code::jump) first.next = 2U * step.operand;
  if (step.code == Code::accept) first.next = Point::none;
  if (step.code == Code::check) {
    first.facts =
        regex::Assertion{step.value} == regex::Assertion::text_start ? start_first : end_last;
  }
  points.insert(points.end(), {first, second});
}

/// Follows every pair of paths at once.
class PairSearch {
 public:
  explicit PairSearch(const regex::Regex& regex) {
    for (unsigned at = 0; at < regex.program.size(); ++at) add_points(regex, at, points_);
    seen_.resize(points_.size() * points_.size());
    // mawk tries the starts in order only if the pattern does not begin with a choice.
    const Instruction& first = next_work(regex, 0);
    const bool may_skip = first.code == Code::run && first.least == 0 && !is_any_text(regex, first);
    visit(0, 0, first.code == Code::split || may_skip ? 0U : start_first);
  }

  bool finds_harm() {
    while (!pending_.empty()) {
      const Pair pair = pending_.back();
      pending_.pop_back();
      const bool have_ended =
          points_[pair.left].next == Point::none && points_[pair.right].next == Point::none;
      if (have_ended && (pair.facts & have_parted) != 0 && pair.facts != all_facts) return true;
      if (!have_ended) advance(pair);
    }
    return false;
  }

 private:
  struct Pair {
    unsigned left;
    unsigned right;
    unsigned facts;
  };

  void visit(unsigned left, unsigned right, unsigned facts) {
    if (left == Point::none || right == Point::none) return;
    std::uint8_t& seen = seen_[left * points_.size() + right];
    if ((seen >> facts & 1U) != 0) return;
    seen |= static_cast<std::uint8_t>(1U << facts);
    pending_.push_back({left, right, facts});
  }

  void advance(Pair pair) {
    const auto is_waiting = [&](unsigned at) {
      return points_[at].reads || points_[at].next == Point::none;
    };
    if (is_waiting(pair.left)) std::swap(pair.left, pair.right);
    const Point& left = points_[pair.left];
    const Point& right = points_[pair.right];
    const unsigned facts = pair.facts | left.facts;
    if (is_waiting(pair.left)) {
      if (left.bytes.overlaps(right.bytes)) visit(left.next, right.next, facts);
    } else if ((facts & have_parted) == 0) {
      visit(left.next, left.next, facts);
      visit(left.other, left.other, facts);
      visit(left.next, left.other, facts | have_parted);
    } else {
      visit(left.next, pair.right, facts);
      visit(left.other, pair.right, facts);
    }
  }

  std::vector<Point> points_;
  std::vector<std::uint8_t> seen_;  // For each pair, a bit for each set of facts.
  std::vector<Pair> pending_;
};

}  // namespace

bool may_stop_mawk_early(const regex::Regex& regex) {
  constexpr std::size_t longest_searched = 150;
  if (regex.choices < 2) return false;
  return regex.program.size() > longest_searched || PairSearch(regex).finds_harm();
}

}  // namespace spry::utilities::awk
