#pragma once

#include <cstddef>
#include <initializer_list>
#include <random>
#include <string>

namespace spry::regex::testing {

/// Makes valid patterns over a small alphabet, so that short texts match them in many ways.
class PatternGenerator {
 public:
  /// A `wild` generator also makes shapes that the engine is expected to refuse.
  PatternGenerator(std::size_t seed, bool extended, bool wild)
      : engine_(seed), escape_(extended ? "" : "\\"), wild_(wild) {}

  std::string pattern() {
    std::string text = one_in(5) ? "^" : "";
    text += alternatives(0);
    if (groups_ > 0 && is_plain_ && one_in(3)) text += pick({"\\1", "\\1b", "a*\\1"});
    return one_in(5) ? text + "$" : text;
  }

  int groups() const { return groups_; }

 private:
  bool one_in(std::size_t count) { return engine_() % count == 0; }

  std::string pick(std::initializer_list<std::string> texts) {
    return texts.begin()[engine_() % texts.size()];
  }

  std::string alternatives(int depth) {
    std::string text = sequence(depth);
    while (one_in(depth == 0 ? 8 : 3)) {
      is_plain_ = wild_;
      text += escape_ + "|";
      text += sequence(depth);
    }
    return text;
  }

  std::string sequence(int depth) {
    if (wild_ && one_in(12)) return "";
    std::string text;
    for (std::size_t count = 1 + engine_() % 3; count > 0; --count) text += piece(depth);
    return text;
  }

  std::string piece(int depth) {
    if ((wild_ || depth == 0) && one_in(20)) return pick({"\\<", "\\>", "\\b"});
    if (wild_ && one_in(12)) return pick({"^", "$", "\\1", "\\2", "\\`", "\\'"});
    if (depth >= 2 || !one_in(4)) {
      const std::string atom = pick({"a", "a", "a", "b", "b", "c", ".", ".", " ", "[ab]", "[^a]",
                                     "[a-c]", "\\.", "\\w", "\\S", "[[:upper:]_]", "[]b-]"});
      return one_in(2) ? atom : atom + quantifier();
    }
    ++groups_;
    const std::string body = alternatives(depth + 1);
    if (one_in(2)) return escape_ + "(" + body + escape_ + ")";
    is_plain_ = wild_;
    return escape_ + "(" + body + (wild_ ? "" : "b") + escape_ + ")" + quantifier();
  }

  std::string quantifier() {
    const std::string counts = pick({"2", "0,1", "0,2", "1,3", "1,", "2,"});
    return pick(
        {"*", "*", "*", escape_ + "+", escape_ + "?", escape_ + "{" + counts + escape_ + "}"});
  }

  std::minstd_rand engine_;
  std::string escape_;
  bool wild_;
  bool is_plain_ = true;
  int groups_ = 0;
};

}  // namespace spry::regex::testing
