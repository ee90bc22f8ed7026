#pragma once

#include <cstdint>
#include <string_view>

#include "shell/builtins/support.hpp"
#include "shell/builtins/test_primaries.hpp"

namespace spry::builtins {

constexpr Comparison no_comparison = Comparison::unary;

/// These know the operators of POSIX.
Comparison binary_operator(std::string_view word);
bool is_unary_operator(std::string_view word);

/// What the grammars of `test` share. `Grammar` has `by_count`, which evaluates the whole
/// expression, and `primary`. After the first error the answers mean nothing.
template <typename Grammar>
class TestReader {
 public:
  explicit TestReader(Context& context) : context_(context) {}

  int status_of(Arguments words) {
    const bool answer = grammar().by_count(words);
    if (failed_) return state::status_error;
    return answer ? 0 : 1;
  }

 protected:
  bool accept(std::string_view word) {
    if (rest_.empty() || !same_text(rest_[0], word)) return false;
    rest_ = rest_.subspan(1);
    return true;
  }

  Arguments take(std::size_t count) { return std::exchange(rest_, rest_.subspan(count)); }

  bool disjunction() {
    bool answer = conjunction();
    while (accept("-o")) answer |= conjunction();
    return answer;
  }

  bool conjunction() {
    bool answer = grammar().primary();
    while (accept("-a")) answer &= grammar().primary();
    return answer;
  }

  bool unary(char letter, std::string_view operand) {
    if (letter == 'n' || letter == 'z') return operand.empty() == (letter == 'z');
    return test_file(context_.io, letter, operand);
  }

  bool binary(std::string_view left, Comparison kind, std::string_view right) {
    if (kind >= Comparison::equal) {
      const std::int64_t first = integer(left);
      return compare_integers(first, kind, integer(right));
    }
    switch (kind) {
      case Comparison::matches: return same_text(left, right);
      case Comparison::differs: return !same_text(left, right);
      case Comparison::sorts_before: return left < right;
      case Comparison::sorts_after: return left > right;
      default: return compare_files(context_.io, left, kind, right);
    }
  }

  [[gnu::cold]] bool reject(io::Pieces pieces) {
    if (!std::exchange(failed_, true)) context_.complain(pieces);
    rest_ = {};
    return false;
  }

  Context& context_;
  Arguments rest_;
  bool failed_ = false;

 private:
  Grammar& grammar() { return static_cast<Grammar&>(*this); }

  std::int64_t integer(std::string_view text) {
    const auto value = parse_padded(text);
    if (value) return *value;
    if (context_.state.rules->bash_messages) return reject({text, ": integer expression expected"});
    return reject({"Illegal number: ", text});
  }
};

}  // namespace spry::builtins
