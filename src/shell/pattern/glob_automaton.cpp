#include "shell/pattern/glob_automaton.hpp"

#include <algorithm>
#include <map>
#include <memory>
#include <vector>

#include "base/stack_guard.hpp"
#include "base/unicode.hpp"
#include "base/utf8.hpp"

// A position is the number of bytes passed, from whichever end the text is read.
namespace spry::pattern {
namespace {

using State = GlobAutomaton::State;

template <bool forward>
utf8::Character character_at(std::string_view text, std::size_t position, bool utf8) {
  const auto byte =
      static_cast<unsigned char>(text[forward ? position : text.size() - 1 - position]);
  if (byte < 0x80 || !utf8) return {byte, 1};
  return forward ? utf8::decode(text.substr(position))
                 : utf8::decode_last(text.substr(0, text.size() - position));
}

bool has_member(const Bracket& bracket, char32_t code, bool utf8) {
  return utf8 && code >= 0x80 ? bracket.has_wide(code) : bracket.has_byte(static_cast<char>(code));
}

bool consumes(const State& state, char32_t code, GlobOptions options) {
  if (state.kind == State::Kind::bracket) return has_member(*state.bracket, code, options.utf8);
  if (state.kind != State::Kind::character || state.code == code) return true;
  return options.ignore_case && (options.utf8 || code < 0x80) &&
         unicode::to_lower(code) == state.code;
}

/// The positions at which a negation may end: all from `open_from` on, and some before that.
class Ends {
 public:
  bool has(std::size_t position) const {
    const std::size_t word = position / 64;
    return position >= open_from ||
           (word < bits_.size() && (bits_[word] >> position % 64 & 1) != 0);
  }

  void add(std::size_t position) {
    if (position / 64 >= bits_.size()) bits_.resize(position / 64 + 1);
    bits_[position / 64] |= std::uint64_t{1} << position % 64;
  }

  void add(const Ends& other) {
    open_from = std::min(open_from, other.open_from);
    if (other.bits_.size() > bits_.size()) bits_.resize(other.bits_.size());
    for (std::size_t i = 0; i < other.bits_.size(); ++i) bits_[i] |= other.bits_[i];
  }

  std::size_t open_from = GlobAutomaton::none;

 private:
  std::vector<std::uint64_t> bits_;
};

/// What the runs over one text share.
struct Subject {
  std::span<const State> states;
  std::string_view text;
  GlobOptions options;
  bool hides_dot;

  /// For each state, the last tick in which it was reached. No two runs under way share a state.
  std::size_t* reached;
  std::size_t tick = 0;

  /// By state and start. Without this, each level of negations would multiply the time.
  std::map<std::pair<std::uint32_t, std::size_t>, Ends> inner_ends{};
};

/// Follows a pattern, or the body of a negation, from one start.
template <bool forward>
class Run {
 public:
  /// `room` has two items for each state.
  Run(Subject& subject, std::uint32_t* room, bool is_inner)
      : subject_(subject), waiting_(room), is_inner_(is_inner) {}

  /// Calls `visit(position, accepted)` at each position until it gives false or no state is left.
  /// Returns the last position.
  template <typename Visit>
  std::size_t follow(std::uint32_t entry, std::size_t start, Visit visit) {
    position_ = start;
    tick_ = ++subject_.tick;
    reach(entry);
    while (visit(position_, accepted_) && position_ < subject_.text.size() &&
           (count_ > 0 || !negations_.empty())) {
      advance();
    }
    return position_;
  }

 private:
  void advance() {
    const auto [code, length] =
        character_at<forward>(subject_.text, position_, subject_.options.utf8);
    position_ += length;
    if (is_steady_ && !leaves_stars(code)) return;
    tick_ = ++subject_.tick;
    accepted_ = false;
    is_steady_ = true;
    std::uint32_t* const targets = waiting_ + subject_.states.size();
    std::size_t moved = 0;
    for (const std::uint32_t at : std::span(waiting_, std::exchange(count_, 0))) {
      const State& state = subject_.states[at];
      if (!consumes(state, code, subject_.options)) continue;
      is_steady_ &= state.kind == State::Kind::star;
      targets[moved++] = state.kind == State::Kind::star ? at : state.next;
    }
    for (const std::uint32_t at : std::span(targets, moved)) reach(at);
    // NOLINTNEXTLINE(modernize-loop-convert): it may grow.
    for (std::size_t i = 0; i < negations_.size(); ++i) {
      if (negations_[i].second.has(position_)) reach(subject_.states[negations_[i].first].next);
    }
    is_steady_ &= negations_.empty();
  }

  bool leaves_stars(char32_t code) const {
    return std::ranges::any_of(std::span(waiting_, count_), [&](std::uint32_t at) {
      const State& state = subject_.states[at];
      return state.kind != State::Kind::star && consumes(state, code, subject_.options);
    });
  }

  void reach(std::uint32_t at) {
    if (stack_is_low()) return on_fresh_stack([&] { reach(at); });
    for (; std::exchange(subject_.reached[at], tick_) != tick_; at = subject_.states[at].next) {
      const State& state = subject_.states[at];
      if (state.kind == State::Kind::accept) {
        accepted_ = true;
        return;
      }
      if (state.kind == State::Kind::fork) {
        reach(state.other);
        continue;
      }
      if (subject_.hides_dot && position_ == 0 && state.kind != State::Kind::character) return;
      if (state.kind == State::Kind::negation) {
        if (!enter_negation(at)) return;
        continue;
      }
      waiting_[count_++] = at;
      if (state.kind != State::Kind::star) return;
    }
  }

  /// Whether it may end right here.
  bool enter_negation(std::uint32_t at) {
    auto known = std::ranges::find(negations_, at, &Negation::first);
    if (known == negations_.end()) known = negations_.insert(known, {at, {}});
    Ends& ends = known->second;
    if (ends.open_from <= position_) return true;
    if (is_inner_) {
      const auto [place, is_new] = subject_.inner_ends.try_emplace({at, position_});
      if (is_new) add_ends(at, place->second);
      ends.add(place->second);
    } else {
      add_ends(at, ends);
    }
    return ends.has(position_);
  }

  void add_ends(std::uint32_t negation, Ends& ends) {
    std::vector<std::uint32_t> room(2 * subject_.states.size());
    const std::size_t last =
        Run(subject_, room.data(), true).follow_body(negation, position_, ends);
    ends.open_from = std::min(ends.open_from, last + 1);
  }

  std::size_t follow_body(std::uint32_t negation, std::size_t start, Ends& ends) {
    return follow(subject_.states[negation].other, start, [&](std::size_t position, bool accepted) {
      if (!accepted) ends.add(position);
      return position < ends.open_from;
    });
  }

  using Negation = std::pair<std::uint32_t, Ends>;

  Subject& subject_;
  std::uint32_t* waiting_;  // The states that would consume the next character.
  std::size_t count_ = 0;
  std::vector<Negation> negations_;  // Those that have been entered.
  std::size_t position_ = 0;
  std::size_t tick_ = 0;
  bool accepted_ = false;
  bool is_steady_ = false;  // Only stars took the last character, so another such changes nothing.
  bool is_inner_;
};

/// Zeroed items, on the stack if they are few.
template <typename T>
class Scratch {
 public:
  explicit Scratch(std::size_t count) {
    if (count > std::size(few_)) many_ = std::make_unique<T[]>(count);
    if (many_ == nullptr) std::fill_n(few_, count, 0);
  }

  T* data() { return many_ != nullptr ? many_.get() : few_; }

 private:
  T few_[128];
  std::unique_ptr<T[]> many_;
};

}  // namespace

template <bool forward>
std::size_t GlobAutomaton::affix(std::string_view text, Goal goal, bool hides_dot) const {
  if (run_ != nullptr && !hides_dot) {
    if (run_may_be_empty_ && goal == Goal::shortest) return 0;
    std::size_t size = 0;
    while (size < text.size() && (size == 0 || goal == Goal::longest)) {
      const auto [code, length] = character_at<forward>(text, size, options_.utf8);
      if (!has_member(*run_, code, options_.utf8)) break;
      size += length;
    }
    return size > 0 || run_may_be_empty_ ? size : none;
  }
  const Program& program = forward ? forward_ : backward_;
  Scratch<std::size_t> reached(program.states.size());
  Scratch<std::uint32_t> room(2 * program.states.size());
  Subject subject{program.states, text, options_, hides_dot, reached.data()};
  std::size_t found = none;
  Run<forward>(subject, room.data(), false)
      .follow(program.entry, 0, [&](std::size_t position, bool accepted) {
        if (accepted) found = position;
        return !accepted || goal == Goal::longest;
      });
  return found;
}

std::size_t GlobAutomaton::prefix(std::string_view text, Goal goal, bool hides_dot) const {
  if (!text.empty() && !may_start_with(text[0])) return none;
  return affix<true>(text, goal, hides_dot);
}

std::size_t GlobAutomaton::suffix(std::string_view text, Goal goal) const {
  return affix<false>(text, goal, false);
}

bool GlobAutomaton::may_start_with(char byte) const {
  const auto code = static_cast<unsigned char>(byte);
  if (openers_.empty() || (options_.utf8 && code >= 0x80)) return true;
  return std::ranges::any_of(openers_,
                             [&](const State& state) { return consumes(state, code, options_); });
}

}  // namespace spry::pattern
