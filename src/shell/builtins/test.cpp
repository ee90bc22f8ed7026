// test and the bracket.

#include "base/stack_guard.hpp"
#include "shell/builtins/all.hpp"
#include "shell/builtins/bash_features.hpp"
#include "shell/builtins/test_reader.hpp"

namespace spry::builtins {
namespace {

class PosixTest : public TestReader<PosixTest> {
 public:
  using TestReader::TestReader;

  /// POSIX's rules for up to four arguments, which need no guessing at what is an operator.
  bool by_count(Arguments words) {
    if (words.size() <= 1) return !words.empty() && !words[0].empty();
    if (words.size() == 3) {
      const Comparison kind = binary_operator(words[1]);
      if (kind != no_comparison) return binary(words[0], kind, words[2]);
      if (words[1] == "-a") return !words[0].empty() && !words[2].empty();
      if (words[1] == "-o") return !words[0].empty() || !words[2].empty();
    }
    if (words.size() == 2 && is_unary_operator(words[0])) return unary(words[0][1], words[1]);
    if (words.size() <= 4) {
      if (same_text(words[0], "!")) return !by_count(words.subspan(1));
      if (words[0] == "(" && words.back() == ")")
        return by_count(words.subspan(1, words.size() - 2));
    }
    rest_ = words;
    const bool answer = disjunction();
    if (rest_.empty()) return answer;
    const std::string_view culprit = words.size() == 2 ? words[0] : rest_[0];
    if (culprit == "==") return reject({"==: unexpected operator (a bash feature; use =)"});
    return reject({culprit, ": unexpected operator", bash_note("test", culprit)});
  }

  bool primary() {
    if (rest_.empty()) return false;
    if (stack_is_low()) return on_fresh_stack([this] { return primary(); });
    const Comparison kind = rest_.size() > 1 ? binary_operator(rest_[1]) : no_comparison;
    if (kind != no_comparison && rest_.size() > 2 && !starts_group()) {
      const Arguments words = take(3);
      return binary(words[0], kind, words[2]);
    }
    if (rest_.size() > 1 && accept("!")) return !primary();
    if (rest_.size() > 1 && accept("(")) {
      if (accept(")")) return false;
      const bool answer = disjunction();
      return accept(")") ? answer : reject({"closing paren expected"});
    }
    if (rest_.size() > 1 && is_unary_operator(rest_[0])) {
      const Arguments words = take(2);
      return unary(words[0][1], words[1]);
    }
    if (kind != no_comparison) return reject({rest_[1], ": argument expected"});
    return !take(1)[0].empty();
  }

 private:
  /// Tells `( = = x )` from a comparison with a parenthesis.
  bool starts_group() const {
    return rest_.size() > 4 && (rest_[0] == "(" || rest_[0] == "!") &&
           binary_operator(rest_[2]) != no_comparison;
  }
};

}  // namespace

Result run_test(Context& context, Arguments arguments) {
  return PosixTest(context).status_of(arguments.subspan(1));
}

Result run_bracket(Context& context, Arguments arguments) {
  if (!same_text(arguments.back(), "]")) {
    return fail(context, {"missing ] after \"", arguments.back(), "\""});
  }
  return run_test(context, arguments.first(arguments.size() - 1));
}

}  // namespace spry::builtins
