#include <compare>
#include <cstdint>
#include <string>

#include "base/stack_guard.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "shell/pattern/regex/matcher.hpp"
#include "shell/utilities/list.hpp"
#include "shell/utilities/support/output.hpp"
#include "shell/utilities/text/c_locale.hpp"

namespace spry::utilities {
namespace {

constexpr std::int64_t expr_budget = 400'000;
constexpr int deepest_nesting = 32;

/// Binary operators bind more tightly down the list.
enum Level : int { either, both, comparison, sum, product, match, primary };

Level level_of(std::string_view word) {
  if (word == "<=" || word == ">=" || word == "==" || word == "!=") return comparison;
  switch (word.size() == 1 ? word[0] : '\0') {
    case '|': return either;
    case '&': return both;
    case '<':
    case '=':
    case '>': return comparison;
    case '+':
    case '-': return sum;
    case '*':
    case '/':
    case '%': return product;
    case ':': return match;
    default: return primary;
  }
}

bool is_signed_run_of(std::string_view digits, std::string_view value) {
  if (value.starts_with('-')) value.remove_prefix(1);
  return !value.empty() && value.find_first_not_of(digits) == std::string_view::npos;
}

bool is_integer(std::string_view value) { return is_signed_run_of("0123456789", value); }
bool is_null(std::string_view value) { return value.empty() || is_signed_run_of("0", value); }

std::string text_of(std::int64_t number) { return std::string(Decimal(number).view()); }
std::string count_of(std::size_t size) { return text_of(static_cast<std::int64_t>(size)); }

/// Every value is kept as text. After the first failure it acts as if the words had ended.
class Evaluator {
 public:
  Evaluator(Host& host, Arguments words) : host_(host), words_(words) {}

  std::string run() {
    std::string value = expression(either);
    return words_.empty() ? value : fail("syntax error");
  }

  const char* declined() const { return declined_; }

 private:
  std::string fail(const char* reason) {
    if (declined_ == nullptr) declined_ = reason;
    words_ = {};
    return {};
  }

  std::string_view take() {
    if (words_.empty()) fail("syntax error");
    return words_.empty() ? "" : std::exchange(words_, words_.subspan(1)).front();
  }

  /// Reads operators that bind at least as tightly as `loosest`.
  std::string expression(int loosest) {
    std::string left = operand();
    while (!words_.empty()) {
      const Level level = level_of(words_.front());
      if (level == primary || level < loosest) break;
      const std::string_view symbol = take();
      left = apply(level, symbol, left, expression(level + 1));
    }
    return left;
  }

  std::string operand() {
    if (++depth_ > deepest_nesting || stack_is_low()) return fail("deep nesting");
    std::string value = operand_from(take());
    --depth_;
    return value;
  }

  std::string operand_from(std::string_view word) {
    if (word == "+") return std::string(take());
    if (word == ")") return fail("syntax error");
    if (word == "(") {
      std::string value = expression(either);
      return take() == ")" ? value : fail("syntax error");
    }
    if (word == "length") return count_of(characters().size());
    if (word != "match" && word != "index" && word != "substr") return std::string(word);
    const std::string text = characters();
    const std::string second = characters();
    if (word == "match") return match_prefix(text, second);
    if (word == "index") return count_of(text.find_first_of(second) + 1);  // 0 for npos.
    const std::int64_t first = integer(second);
    const std::int64_t length = integer(operand());
    if (first < 1 || first > std::ssize(text) || length < 1) return {};
    return text.substr(static_cast<std::size_t>(first - 1), static_cast<std::size_t>(length));
  }

  /// An operand whose characters are counted.
  std::string characters() {
    std::string text = operand();
    return reads_as_c(host_, text) ? text : fail("locale");
  }

  std::int64_t integer(std::string_view value) {
    const std::optional<std::int64_t> number = parse_decimal(value);
    if (!number || value.starts_with('+')) fail("not a small integer");
    return number.value_or(0);
  }

  std::string apply(Level level, std::string_view symbol, const std::string& left,
                    const std::string& right) {
    switch (level) {
      case either: return !is_null(left) ? left : is_null(right) ? "0" : right;
      case both: return is_null(left) || is_null(right) ? "0" : left;
      case comparison: return compare(symbol, left, right) ? "1" : "0";
      case match: return match_prefix(left, right);
      default: return calculate(symbol[0], integer(left), integer(right));
    }
  }

  bool compare(std::string_view symbol, const std::string& left, const std::string& right) {
    const bool is_ordering = symbol[0] == '<' || symbol[0] == '>';
    std::strong_ordering order = left <=> right;
    if (is_integer(left) && is_integer(right)) {
      order = integer(left) <=> integer(right);
    } else if (std::is_neq(order) && !collates_as_c(host_, left + right)) {
      // No locale collates different ASCII texts as equal.
      if (is_ordering || !utf8::is_ascii(left + right)) fail("locale");
    }
    if (symbol == "!=") return std::is_neq(order);
    return std::is_eq(order) ? symbol.back() == '=' : symbol[0] == (std::is_lt(order) ? '<' : '>');
  }

  std::string calculate(char symbol, std::int64_t left, std::int64_t right) {
    std::int64_t result = 0;
    bool failed = false;
    switch (symbol) {
      case '+': failed = __builtin_add_overflow(left, right, &result); break;
      case '-': failed = __builtin_sub_overflow(left, right, &result); break;
      case '*': failed = __builtin_mul_overflow(left, right, &result); break;
      default:
        failed = right == 0 || (left == INT64_MIN && right == -1);
        if (!failed) result = symbol == '/' ? left / right : left % right;
    }
    return failed ? fail("overflow or division by zero") : text_of(result);
  }

  std::string match_prefix(std::string_view text, std::string_view source) {
    const Ref<regex::Regex> pattern =
        regex::compile_cached(source, {.extent = regex::Extent::prefix});
    if (!pattern) return fail("unsupported pattern");
    if (!reads_as_c(host_, text) || !reads_as_c(host_, source) ||
        !matches_as_c(host_, pattern->traits.locale_use))
      return fail("locale");
    const regex::Verdict verdict = matcher_.search(*pattern, text, regex::Need::groups);
    if (verdict == regex::Verdict::unknown) return fail("hard match");
    const bool matched = verdict == regex::Verdict::match;
    if (pattern->traits.groups > 0) return std::string(matched ? matcher_.group(1) : "");
    return count_of(matched ? matcher_.end() : 0);
  }

  Host& host_;
  Arguments words_;
  regex::Matcher matcher_{expr_budget};
  const char* declined_ = nullptr;
  int depth_ = 0;
};

}  // namespace

Outcome run_expr(Host& host, Arguments arguments) {
  Arguments words = arguments.subspan(1);
  if (words.size() == 1 && words[0].starts_with("--")) return decline("unknown option");
  if (!words.empty() && words[0] == "--") words = words.subspan(1);
  Evaluator evaluator(host, words);
  const std::string value = evaluator.run();
  if (evaluator.declined() != nullptr) return decline(evaluator.declined());
  return print(host, arguments, value + '\n', is_null(value) ? 1 : 0, 3);
}

}  // namespace spry::utilities
