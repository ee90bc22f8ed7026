#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "shell/pattern/regex/regex.hpp"

namespace spry::regex {

/// How much of a match the caller will look at. Less is faster, and can be told more often.
enum class Need : std::uint8_t { existence, bounds, groups };

enum class Verdict : std::uint8_t {
  no_match,
  match,
  unknown,  // The budget ran out, or glibc's answer cannot be foreseen.
};

/// Finds leftmost-longest matches by backtracking, remembering the choices that it has tried.
/// All its searches draw on one budget of steps, each worth a few nanoseconds.
class Matcher {
 public:
  explicit Matcher(std::int64_t budget) : budget_(budget) {}

  /// Looks for a match that starts at `from` or later. What comes before is context.
  Verdict search(const Regex& regex, std::string_view text, Need need, std::size_t from = 0);

  std::size_t start() const { return best_[0]; }
  std::size_t end() const { return best_[1]; }

  /// Part of the last match. Empty for a group that took no part.
  std::string_view group(std::size_t number) const {
    if (2 * number >= best_.size() || best_[2 * number] == nowhere) return text_.substr(0, 0);
    return text_.substr(best_[2 * number], best_[2 * number + 1] - best_[2 * number]);
  }

  std::int64_t budget() const { return budget_; }
  void set_budget(std::int64_t budget) { budget_ = budget; }

  /// Charges the caller's own work to the budget. False once that is overdrawn.
  bool spend(std::size_t steps) { return (budget_ -= static_cast<std::int64_t>(steps)) >= 0; }
  void grant(std::size_t steps) { budget_ += static_cast<std::int64_t>(steps); }

 private:
  using Position = std::uint32_t;
  using Boundaries = std::vector<Position>;

  static constexpr Position nowhere = 0xFFFFFFFF;

  /// A way to go on when the present path fails.
  struct Frame {
    Position instruction;  // The `split`, `run`, `save` or `check` that left it.
    Position position;  // For `run`, its longest untried end; for the last two, the old boundary.
    Position shortest;  // For `run`, its shortest end.
  };

  /// Starts within a stretch of text at which an unbounded run has nothing new to try.
  struct Stretch {
    Position first = 1;
    Position last = 0;
  };

  Verdict scan(Position from);
  void explore(Position start);
  void follow_path(Position at, Position position);
  bool start_run(Position at, Position& position);
  bool choose_run_end(Frame frame, Position& position);
  bool take_reference(std::size_t number, Position& position);
  bool passes(Position at, Position position);
  bool has_looped_in_place(Position at, Position position) const;
  bool holds(Assertion assertion, Position position) const;
  bool is_first_visit(const Instruction& choice, Position position);
  void push(Frame frame);
  bool make_room();
  void accept(Position position);
  void give_up() { budget_ = -1; }

  std::int64_t budget_;
  const Regex* regex_ = nullptr;
  std::string_view text_;
  Need need_ = Need::existence;
  bool tries_every_path_ = false;
  bool found_ = false;
  bool finished_ = false;
  bool ambiguous_ = false;
  Position origin_ = 0;
  Boundaries current_;  // Its end of group 0 is where a $ last held before a newline.
  Boundaries best_ = Boundaries(2);
  std::vector<Frame> frames_;
  std::vector<Stretch> stretches_;
  std::vector<std::uint64_t> visited_;  // A bit for each position from `origin_` and each choice.
};

}  // namespace spry::regex
