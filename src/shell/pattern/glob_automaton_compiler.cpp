#include <vector>

#include "base/stack_guard.hpp"
#include "base/unicode.hpp"
#include "base/utf8.hpp"
#include "shell/pattern/glob_automaton.hpp"

namespace spry::pattern {
namespace {

using State = GlobAutomaton::State;

bool opens_group(std::string_view text) {
  return text.size() > 1 && text[1] == '(' &&
         std::string_view("?*+@!").find(text[0]) != std::string_view::npos;
}

}  // namespace

class AutomatonCompiler {
 public:
  AutomatonCompiler(Arena& arena, std::string_view pattern, GlobOptions options)
      : arena_(arena), rest_(pattern), options_(options) {}

  const GlobAutomaton* compile() {
    const Sequence whole = read_sequence(0);
    auto* automaton = arena_.make<GlobAutomaton>();
    automaton->options_ = options_;
    automaton->backward_ = link_program(whole, false);
    automaton->forward_ = link_program(whole, true);
    automaton->openers_ = openers(automaton->forward_);
    if (whole.size() == 1) note_run(whole[0], *automaton);
    return automaton;
  }

 private:
  struct Element;
  using Sequence = std::span<const Element>;

  /// A state without its links, or else a group.
  struct Element {
    State leaf{};
    char sign = 0;
    std::span<const Sequence> alternatives{};
  };

  /// Inside a group it stops at that group's `|` or `)`. Plain parentheses must balance there.
  Sequence read_sequence(int depth) {
    std::vector<Element> sequence;
    for (int open = 0; !rest_.empty();) {
      if (depth > 0 && open == 0 && (rest_[0] == '|' || rest_[0] == ')')) break;
      if (options_.extended && opens_group(rest_)) {
        read_group(sequence, depth);
        continue;
      }
      open += rest_[0] == '(' ? 1 : rest_[0] == ')' ? -1 : 0;
      const bool opens_bracket = rest_[0] == '[';
      sequence.push_back({read_leaf()});
      // As in bash, a bracket that is never closed takes the group's end with it.
      if (depth > 0 && opens_bracket && sequence.back().leaf.bracket == nullptr) rest_ = {};
    }
    return scratch_.copy_array<Element>(sequence);
  }

  /// One that is never closed is plain text, with all that follows it.
  void read_group(std::vector<Element>& sequence, int depth) {
    if (stack_is_low()) return on_fresh_stack([&] { read_group(sequence, depth); });
    const std::string_view start = rest_;
    std::vector<Sequence> alternatives;
    rest_.remove_prefix(1);
    while (!rest_.empty() && rest_[0] != ')') {
      rest_.remove_prefix(1);
      alternatives.push_back(read_sequence(depth + 1));
    }
    if (!rest_.empty()) {
      rest_.remove_prefix(1);
      sequence.push_back({{}, start[0], scratch_.copy_array<Sequence>(alternatives)});
    } else if (depth == 0) {
      for (rest_ = start; !rest_.empty();) sequence.push_back({read_character()});
    }
  }

  State read_leaf() {
    if (rest_[0] == '*' || rest_[0] == '?') {
      const bool is_star = rest_[0] == '*';
      rest_.remove_prefix(1);
      return {.kind = is_star ? State::Kind::star : State::Kind::any};
    }
    if (rest_[0] == '[' && may_close_bracket_) {
      std::string_view text = rest_.substr(1);
      if (const Bracket* bracket = Bracket::compile(arena_, text, options_)) {
        rest_ = text;
        return {.kind = State::Kind::bracket, .bracket = bracket};
      }
      may_close_bracket_ = Bracket::has_closer(text);
    }
    return read_character();
  }

  State read_character() {
    char32_t code = take_character(rest_, options_.utf8);
    if (options_.ignore_case && (options_.utf8 || code < 0x80)) code = unicode::to_lower(code);
    return {.kind = State::Kind::character, .code = code};
  }

  GlobAutomaton::Program link_program(const Sequence& whole, bool forward) {
    states_.clear();
    forward_ = forward;
    const std::uint32_t entry = link(whole, add({}));
    return {arena_.copy_array<State>(states_), entry};
  }

  std::uint32_t add(State state) {
    states_.push_back(state);
    return static_cast<std::uint32_t>(states_.size() - 1);
  }

  std::uint32_t fork(std::uint32_t next, std::uint32_t other) {
    return add({.kind = State::Kind::fork, .next = next, .other = other});
  }

  /// Each of these adds states that lead to `next`, and gives the first.
  std::uint32_t link(const Sequence& sequence, std::uint32_t next) {
    if (stack_is_low()) return on_fresh_stack([&] { return link(sequence, next); });
    for (std::size_t i = 0; i < sequence.size(); ++i) {
      const Element& element = sequence[forward_ ? sequence.size() - 1 - i : i];
      State leaf = element.leaf;
      leaf.next = next;
      next = element.sign == 0 ? add(leaf) : link_group(element, next);
    }
    return next;
  }

  std::uint32_t link_alternatives(const Element& group, std::uint32_t next) {
    std::uint32_t entry = link(group.alternatives[0], next);
    for (const Sequence& other : group.alternatives.subspan(1)) {
      entry = fork(entry, link(other, next));
    }
    return entry;
  }

  std::uint32_t link_group(const Element& group, std::uint32_t next) {
    if (group.sign == '@') return link_alternatives(group, next);
    if (group.sign == '?') return fork(next, link_alternatives(group, next));
    if (group.sign == '!') {
      const std::uint32_t body = link_alternatives(group, add({}));
      return add({.kind = State::Kind::negation, .next = next, .other = body});
    }
    const std::uint32_t loop = fork(next, 0);
    const std::uint32_t body = link_alternatives(group, loop);
    states_[loop].other = body;
    return group.sign == '*' ? loop : body;
  }

  std::span<const State> openers(const GlobAutomaton::Program& program) {
    std::vector<State> found;
    std::vector<bool> seen(program.states.size());
    for (std::vector<std::uint32_t> pending{program.entry}; !pending.empty();) {
      const std::uint32_t at = pending.back();
      pending.pop_back();
      if (seen[at]) continue;
      seen[at] = true;
      const State& state = program.states[at];
      if (state.kind == State::Kind::fork) {
        pending.insert(pending.end(), {state.next, state.other});
      } else if (state.kind == State::Kind::character || state.kind == State::Kind::bracket) {
        found.push_back(state);
      } else {
        return {};
      }
    }
    return arena_.copy_array<State>(found);
  }

  static void note_run(const Element& group, GlobAutomaton& automaton) {
    if (group.sign != '+' && group.sign != '*') return;
    if (group.alternatives.size() != 1 || group.alternatives[0].size() != 1) return;
    automaton.run_ = group.alternatives[0][0].leaf.bracket;
    automaton.run_may_be_empty_ = group.sign == '*';
  }

  Arena& arena_;
  Arena scratch_;
  std::string_view rest_;
  GlobOptions options_;
  std::vector<State> states_;
  bool forward_ = true;
  bool may_close_bracket_ = true;
};

bool GlobAutomaton::has_group(std::string_view pattern) {
  for (std::size_t at = 0; at < pattern.size(); at += pattern[at] == '\\' ? 2U : 1U) {
    if (opens_group(pattern.substr(at))) return true;
  }
  return false;
}

const GlobAutomaton* GlobAutomaton::compile(Arena& arena, std::string_view pattern,
                                            GlobOptions options) {
  return AutomatonCompiler(arena, pattern, options).compile();
}

}  // namespace spry::pattern
