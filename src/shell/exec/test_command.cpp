#include "shell/exec/test_command.hpp"

#include "base/stack_guard.hpp"
#include "base/utf8.hpp"
#include "shell/builtins/test_primaries.hpp"
#include "shell/exec/regex_matching.hpp"
#include "shell/exec/tracing.hpp"
#include "shell/expand/arithmetic.hpp"
#include "shell/expand/unsplit.hpp"

namespace spry::exec {
namespace {

/// Each function gives a status, which is 2 for a bad regular expression, or else `stopped`.
class TestEvaluator {
  using Test = syntax::Test;
  using Kind = Test::Kind;

 public:
  TestEvaluator(expand::Expander& expander, io::Table& io, Tracer& tracer)
      : expander_(expander),
        state_(expander.state()),
        io_(io),
        tracer_(tracer),
        is_traced_(tracer.wants_detail()) {}

  Flow run(const Test& test) {
    const expand::UnsplitScope unsplit(state_.variables);
    if (const int status = evaluate(test, false); status != stopped) state_.status = status;
    return flow_;
  }

 private:
  static constexpr int stopped = -1;

  static int status_of(bool holds) { return holds ? 0 : 1; }

  /// `is_negated` is only for the trace.
  int evaluate(const Test& test, bool is_negated) {
    if (test.kind >= Kind::negation) return compound(test, is_negated);
    if (test.kind >= Kind::equal && !is_traced_) return compare_numbers(test);
    if (test.kind == Kind::unary && test.letter == 'v' && !is_traced_) {
      bool is_set = false;
      return expand::test_is_set(expander_, test.left, is_set) ? status_of(is_set) : fail_term();
    }
    is_negated_ = is_negated;
    std::string_view left;
    if (!expander_.text(test.left, left)) return stop();
    if (test.kind == Kind::unary) return unary(test, left);
    return test.kind <= Kind::differs ? match(test, left) : binary(test, keep(left));
  }

  int compound(const Test& test, bool is_negated) {
    if (stack_is_low()) return on_fresh_stack([&] { return compound(test, is_negated); });
    if (test.kind == Kind::negation) {
      const int status = evaluate(*test.operands[0], !is_negated);
      return status == stopped ? stopped : status_of(status != 0);
    }
    int status = 0;
    for (const Test* operand : test.operands) {
      status = evaluate(*operand, false);
      if (status == stopped || (status == 0) == (test.kind == Kind::any)) break;
    }
    return status;
  }

  int unary(const Test& test, std::string_view operand) {
    if (is_traced_) [[unlikely]] {
      operand = keep(operand);
      trace({"-", {&test.letter, 1}, " ", shown(operand)});
    }
    if (test.letter == 'n' || test.letter == 'z')
      return status_of(operand.empty() == (test.letter == 'z'));
    if (!builtins::is_about_shell(test.letter))
      return status_of(builtins::test_file(io_, test.letter, keep(operand)));
    bool holds = false;
    return builtins::test_shell(expander_, test.letter, keep(operand), holds) ? status_of(holds)
                                                                              : fail_term();
  }

  int match(const Test& test, std::string_view left) {
    constexpr auto use = expand::PatternUse::condition;
    const bool wants_match = test.kind == Kind::matches;
    const pattern::Glob* glob = is_traced_ ? nullptr : expander_.known_pattern(test.right, use);
    if (glob != nullptr) return status_of(glob->matches(left) == wants_match);

    std::string_view right;
    if (is_plain_text(test.right)) {
      if (!is_set_variable(test.right)) left = keep(left);
      if (!expander_.text(test.right, right)) return stop();
      return status_of(same_text(left, right) == wants_match);
    }
    left = keep(left);
    if (is_traced_) [[unlikely]] {
      if (!expand_for_trace(test.right, right)) return stop();
      trace(test, left, right);
      glob = pattern::Glob::compile(expander_.arena(), right, expand::pattern_options(state_, use));
    } else if (glob = expander_.pattern(test.right, use); glob == nullptr) {
      return stop();
    }
    return status_of(glob->matches(left) == wants_match);
  }

  /// Whether it is one quoted expansion, which needs no compiling.
  bool is_plain_text(const syntax::Word& word) {
    return word.count == 1 && word.first->quoted && word.first->kind != syntax::PartKind::literal &&
           !is_traced_ && !state_.options.has(state::Shopt::nocasematch) &&
           expander_.takes_shortcuts();
  }

  /// Then expanding it disturbs nothing.
  bool is_set_variable(const syntax::Word& word) {
    return expand::is_variable(expand::shape_of(word)) &&
           expander_.variable(*word.first).value().is_set();
  }

  /// The pattern, with a backslash before each quoted character as bash shows it.
  [[gnu::cold]] bool expand_for_trace(const syntax::Word& word, std::string_view& result) {
    std::string text;
    for (const syntax::Part& part : word.parts()) {
      const auto goal = part.quoted ? expand::Builder::Goal::text : expand::Builder::Goal::pattern;
      if (!expander_.join({&part, 1}, result, goal)) return false;
      for (const char byte : result) {
        if (part.quoted && !(state_.variables.is_utf8() && utf8::is_continuation(byte)))
          text += '\\';
        text += byte;
      }
    }
    result = keep(text);
    return true;
  }

  int binary(const Test& test, std::string_view left) {
    std::string_view right;
    const bool heeds_quotes = test.kind == Kind::matches_regex &&
                              !is_set_bare_variable(test.right) &&
                              !state_.options.has(state::Shopt::compat31);
    if (!(heeds_quotes ? expander_.regex_text(test.right, right)
                       : expander_.text(test.right, right)))
      return stop();
    if (is_traced_) [[unlikely]]
      trace(test, left, right = keep(right));
    if (test.kind == Kind::matches_regex) return match_regex(state_, io_, left, right);
    if (test.kind == Kind::sorts_before || test.kind == Kind::sorts_after) {
      const int order = expand::collation_of(state_).compare(left, right);
      return status_of(test.kind == Kind::sorts_before ? order < 0 : order > 0);
    }
    if (test.kind < Kind::equal)
      return status_of(builtins::compare_files(io_, left, test.kind, keep(right)));
    return compare_values(test, left, right);
  }

  bool is_set_bare_variable(const syntax::Word& word) {
    return is_set_variable(word) && !word.first->quoted;
  }

  int compare_numbers(const Test& test) { return compare_values(test, test.left, test.right); }

  template <typename Operand>
  int compare_values(const Test& test, const Operand& left, const Operand& right) {
    std::int64_t first = 0;
    std::int64_t second = 0;
    if (!number(left, first) || !number(right, second)) return fail_term();
    return status_of(builtins::compare_integers(first, test.kind, second));
  }

  bool number(std::string_view text, std::int64_t& value) {
    return expand::evaluate(expander_, text, value, "[[");
  }

  bool number(const syntax::Expression& word, std::int64_t& value) {
    return expand::peek(expander_, word, value) ||
           (expander_.takes_shortcuts() && expander_.peek_integer_field(word, value)) ||
           expand::evaluate(expander_, word, value, "[[");
  }

  /// The copy outlasts further expansions, and is followed by a NUL.
  std::string_view keep(std::string_view text) { return expander_.arena().copy(text); }

  [[gnu::cold]] int stop() {
    flow_ = expander_.failure();
    return stopped;
  }

  /// Most errors in arithmetic only make their own term false.
  [[gnu::cold]] int fail_term() {
    flow_ = expander_.failure_of_command();
    return flow_ == Flow::next ? 1 : stopped;
  }

  static std::string_view shown(std::string_view operand) {
    return operand.empty() ? "''" : operand;
  }

  [[gnu::cold]] void trace(io::Pieces term) {
    tracer_.show(concatenate({is_negated_ ? "[[ ! " : "[[ ", concatenate(term), " ]]"}));
  }

  void trace(const Test& test, std::string_view left, std::string_view right) {
    trace({shown(left), " ", test.sign, " ", shown(right)});
  }

  expand::Expander& expander_;
  state::State& state_;
  io::Table& io_;
  Tracer& tracer_;
  Flow flow_ = Flow::next;
  bool is_traced_;
  bool is_negated_ = false;
};

}  // namespace

Flow run_test_command(const syntax::Test& test, expand::Expander& expander, io::Table& io,
                      Tracer& tracer) {
  return TestEvaluator(expander, io, tracer).run(test);
}

}  // namespace spry::exec
