// test and the bracket as bash has them.

#include "base/stack_guard.hpp"
#include "shell/builtins/all.hpp"
#include "shell/builtins/test_reader.hpp"

namespace spry::builtins {
namespace {

class ExtendedTest : public TestReader<ExtendedTest> {
 public:
  using TestReader::TestReader;

  /// An error in the subscript after -v may end more than this command.
  Result result_of(Arguments words) {
    const int status = status_of(words);
    return flow_ == state::Flow::next ? Result(status) : Result(context_.state.status, flow_);
  }

  bool by_count(Arguments words) {
    if (words.size() <= 1) return !words.empty() && !words[0].empty();
    if (words.size() == 3) {
      const Comparison kind = comparison(words[1]);
      if (kind != no_comparison) return binary(words[0], kind, words[2]);
      if (words[1] == "-a" || words[1] == "-o") {
        const int true_sides = (words[0].empty() ? 0 : 1) + (words[2].empty() ? 0 : 1);
        return true_sides >= (words[1] == "-a" ? 2 : 1);
      }
    }
    if (words.size() > 4) return by_grammar(words);
    if (same_text(words[0], "!")) return !by_count(words.subspan(1));
    if (words.size() == 2) {
      return is_unary(words[0]) ? ask(words[0][1], words[1])
                                : reject({words[0], ": unary operator expected"});
    }
    if (words[0] == "(" && words.back() == ")") return by_count(words.subspan(1, words.size() - 2));
    return words.size() == 3 ? reject({words[1], ": binary operator expected"}) : by_grammar(words);
  }

  bool primary() {
    if (rest_.empty()) return reject({"argument expected"});
    if (stack_is_low()) return on_fresh_stack([this] { return primary(); });
    if (accept("!")) return !primary();
    if (accept("(")) {
      const bool answer = disjunction();
      if (accept(")")) return answer;
      const std::string_view found = !rest_.empty() ? rest_[0] : context_.name == "[" ? "]" : "";
      return reject({"`)' expected", found.empty() ? "" : ", found ", found});
    }
    if (const Comparison kind = rest_.size() > 2 ? comparison(rest_[1]) : no_comparison;
        kind != no_comparison) {
      const Arguments words = take(3);
      return binary(words[0], kind, words[2]);
    }
    if (rest_.size() == 1 || !is_unary(rest_[0])) return !take(1)[0].empty();
    const char letter = take(1)[0][1];
    return (letter != 't' || parse_padded(rest_[0])) && ask(letter, take(1)[0]);
  }

 private:
  static Comparison comparison(std::string_view word) {
    return same_text(word, "==") ? Comparison::matches : binary_operator(word);
  }

  static bool is_unary(std::string_view word) {
    return is_unary_operator(word) || word == "-a" || word == "-N" ||
           (word.size() == 2 && word[0] == '-' && is_about_shell(word[1]));
  }

  bool by_grammar(Arguments words) {
    rest_ = words;
    const bool answer = disjunction();
    if (rest_.empty()) return answer;
    if (rest_[0].starts_with('-')) return reject({"syntax error: `", rest_[0], "' unexpected"});
    return reject({"too many arguments"});
  }

  bool ask(char letter, std::string_view operand) {
    if (!is_about_shell(letter)) return unary(letter, operand);
    bool answer = false;
    if (flow_ == state::Flow::next && !test_shell(context_.expander, letter, operand, answer)) {
      flow_ = context_.expander.failure_of_command();
    }
    return answer;
  }

  state::Flow flow_ = state::Flow::next;
};

}  // namespace

Result run_bash_test(Context& context, Arguments arguments) {
  return ExtendedTest(context).result_of(arguments.subspan(1));
}

Result run_bash_bracket(Context& context, Arguments arguments) {
  if (!same_text(arguments.back(), "]")) return fail(context, {"missing `]'"});
  return run_bash_test(context, arguments.first(arguments.size() - 1));
}

}  // namespace spry::builtins
