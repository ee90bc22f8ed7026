#include "shell/pattern/glob.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "shell/pattern/glob_automaton.hpp"
#include "shell/pattern/glob_step.hpp"

// Between two stars lies a segment, which matches a fixed number of characters. So the nearest
// match of each segment is the best one for the segments after it, and none is tried twice.
namespace spry::pattern {
namespace {

using Kind = GlobStep::Kind;

constexpr std::size_t long_text = 32;

bool is_ascii(char byte) { return static_cast<unsigned char>(byte) < 0x80; }

bool same_bytes(const char* text, std::string_view wanted) {
  if (wanted.size() >= long_text) {
    return text[0] == wanted.front() && text[wanted.size() - 1] == wanted.back() &&
           std::memcmp(text, wanted.data(), wanted.size()) == 0;
  }
  for (const char byte : wanted) {
    if (*text++ != byte) return false;
  }
  return true;
}

/// Matching from one end of a text. Each function drops what it has passed from `text`.
template <bool forward>
struct Walk {
  static const GlobStep* after(const GlobStep* step) {
    return forward ? step->next : step->previous;
  }

  static char nearest(std::string_view text) { return forward ? text.front() : text.back(); }

  static void drop(std::string_view& text, std::size_t size) {
    forward ? text.remove_prefix(size) : text.remove_suffix(size);
  }

  static bool starts_with(std::string_view text, std::string_view literal) {
    return text.size() >= literal.size() &&
           same_bytes(text.data() + (forward ? 0 : text.size() - literal.size()), literal);
  }

  static utf8::Character take_wide(std::string_view& text) {
    const utf8::Character character = forward ? utf8::decode(text) : utf8::decode_last(text);
    drop(text, character.length);
    return character;
  }

  static bool take_step(const GlobStep& step, std::string_view& text, bool utf8) {
    if (step.kind == Kind::literal) {
      if (!starts_with(text, step.text)) return false;
      drop(text, step.text.size());
      return true;
    }
    if (text.empty()) return false;
    const char byte = nearest(text);
    if (!utf8 || is_ascii(byte)) [[likely]] {
      drop(text, 1);
      return step.kind == Kind::any || (step.kind == Kind::bracket && step.bracket->has_byte(byte));
    }
    const utf8::Character character = take_wide(text);
    if (step.kind == Kind::bracket) return step.bracket->has_wide(character.code);
    return step.kind == Kind::any || (character.length == 1 && byte == step.text[0]);
  }

  /// Matches a segment right here, and leaves `step` at the star after it, or null.
  static bool take_segment(const GlobStep*& step, std::string_view& text, bool utf8) {
    for (; step != nullptr && step->kind != Kind::star; step = after(step)) {
      if (!take_step(*step, text, utf8)) return false;
    }
    return true;
  }

  /// Stops before the nearest `literal`, which is not empty.
  static bool seek_literal(std::string_view& text, std::string_view literal) {
    if constexpr (forward) {
      const std::size_t place =
          literal.size() == 1 ? text.find(literal[0]) : find_text(text, literal);
      if (place != std::string_view::npos) drop(text, place);
      return place != std::string_view::npos;
    }
    for (; text.size() >= literal.size(); drop(text, 1)) {
      const void* last = memrchr(text.data(), literal.back(), text.size());
      if (last == nullptr) break;
      text = {text.data(), static_cast<const char*>(last) + 1};
      if (starts_with(text, literal)) return true;
    }
    return false;
  }

  /// Stops before the nearest match of a segment, and gives what lies beyond it in `rest`.
  static bool seek_segment(const GlobStep*& step, std::string_view& text, std::string_view& rest,
                           bool utf8) {
    for (const GlobStep* const first = step;; step = first) {
      if (first->kind == Kind::literal && !seek_literal(text, first->text)) return false;
      if (first->kind == Kind::bracket && first->bracket->decides_by_bytes()) {
        while (!text.empty() && !first->bracket->has_byte(nearest(text))) drop(text, 1);
      }
      if (text.empty()) return false;
      rest = text;
      if (take_segment(step, rest, utf8)) return true;
      if (utf8 && !is_ascii(nearest(text))) {
        take_wide(text);
      } else {
        drop(text, 1);
      }
    }
  }

  /// Passes the nearest match of each segment from the star `step` to the star `stop`.
  static bool pass_segments(const GlobStep* step, const GlobStep* stop, std::string_view& text,
                            bool utf8) {
    while (step != stop) {
      step = after(step);
      if (step == nullptr) break;
      std::string_view searched = text;
      if (!seek_segment(step, searched, text, utf8)) return false;
    }
    return true;
  }

  static const GlobStep* nearest_star(const GlobStep* step) {
    while (step->kind != Kind::star) step = after(step);
    return step;
  }
};

}  // namespace

bool Glob::search(std::string_view text) const {
  if (shape_ == Shape::literal_inside) return Walk<true>::seek_literal(text, literal_);
  if (shape_ == Shape::bracket_inside) {
    const Bracket& bracket = *first_->next->bracket;
    return std::ranges::any_of(text, [&](char byte) { return bracket.has_byte(byte); });
  }
  if (shape_ == Shape::automaton) return longest_prefix(text) == text.size();
  const GlobStep* first_star = first_;
  if (!Walk<true>::take_segment(first_star, text, utf8_)) return false;
  if (first_star == nullptr) return text.empty();
  const GlobStep* last_star = last_;
  return Walk<false>::take_segment(last_star, text, utf8_) &&
         Walk<true>::pass_segments(first_star, last_star, text, utf8_);
}

template <bool forward, bool longest>
std::size_t Glob::affix(std::string_view text) const {
  using Inward = Walk<forward>;
  using Outward = Walk<!forward>;
  std::string_view rest = text;
  if (shape_ == (forward ? Shape::literal_last : Shape::literal_first)) {
    if (!Walk<forward != longest>::seek_literal(rest, literal_)) return none;
    return longest ? rest.size() : text.size() - rest.size() + literal_.size();
  }

  if (shape_ == Shape::automaton) {
    const auto goal = longest ? GlobAutomaton::Goal::longest : GlobAutomaton::Goal::shortest;
    return forward ? automaton_->prefix(text, goal) : automaton_->suffix(text, goal);
  }

  const GlobStep* star = forward ? first_ : last_;
  if (!Inward::take_segment(star, rest, utf8_)) return none;
  if (star == nullptr || !longest) {
    return Inward::pass_segments(star, nullptr, rest, utf8_) ? text.size() - rest.size() : none;
  }
  const GlobStep* far_end = forward ? last_ : first_;
  if (!Inward::pass_segments(star, Outward::nearest_star(far_end), rest, utf8_)) return none;
  const std::size_t passed = text.size() - rest.size();
  if (far_end->kind == Kind::star) return text.size();
  std::string_view unused;
  return Outward::seek_segment(far_end, rest, unused, utf8_) ? passed + rest.size() : none;
}

std::size_t Glob::shortest_prefix(std::string_view text) const { return affix<true, false>(text); }
std::size_t Glob::longest_prefix(std::string_view text) const { return affix<true, true>(text); }
std::size_t Glob::shortest_suffix(std::string_view text) const { return affix<false, false>(text); }
std::size_t Glob::longest_suffix(std::string_view text) const { return affix<false, true>(text); }

Glob::Match Glob::find(std::string_view text, std::size_t from) const {
  if (shape_ == Shape::literal) return {find_text(text, literal_, from), literal_.size()};
  std::string_view rest = text.substr(from);
  if (shape_ == Shape::automaton) {
    for (;; rest.remove_prefix(utf8_ ? utf8::decode(rest).length : 1)) {
      const std::size_t size = automaton_->prefix(rest, GlobAutomaton::Goal::longest);
      if (size != none) return {text.size() - rest.size(), size};
      if (rest.empty()) return {};
    }
  }
  if (first_->kind != Kind::star) {
    const GlobStep* star = first_;
    std::string_view beyond;
    if (!Walk<true>::seek_segment(star, rest, beyond, utf8_)) return {};
    if (star == nullptr) return {text.size() - rest.size(), rest.size() - beyond.size()};
  }
  const std::size_t size = longest_prefix(rest);
  return size == none ? Match{} : Match{text.size() - rest.size(), size};
}

bool Glob::matches_hidden(std::string_view name) const {
  if (shape_ != Shape::automaton) return starts_with_literal_dot() && matches(name);
  return automaton_->prefix(name, GlobAutomaton::Goal::longest, true) == name.size();
}

bool Glob::starts_with_literal_dot() const {
  return first_ != nullptr && first_->text.starts_with('.');
}

}  // namespace spry::pattern
