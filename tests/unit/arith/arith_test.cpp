#include <gtest/gtest.h>

#include <cstdint>
#include <map>
#include <random>
#include <string>

#include "shell/arith/evaluate.hpp"
#include "shell/arith/messages.hpp"
#include "shell/arith/tokens.hpp"

namespace spry::arith {
namespace {

class Calculator final : public Resolver {
 public:
  std::map<std::string, std::int64_t> variables;

  /// The value, or why there is none.
  std::string operator()(std::string_view text, Grammar grammar = Grammar::posix) {
    std::int64_t result = 0;
    const Fault fault = evaluate(compile(text, grammar, arena_, *this), nullptr, *this, result);
    if (fault.error == Error::none) return std::to_string(result);
    const std::string message = describe(fault, text, nullptr, grammar);
    const std::size_t start = message.find(": ") + 2;
    return message.substr(start, message.find(": \"") - start);
  }

  void* resolve(std::string_view name) override { return &variables[std::string(name)]; }

  static bool load(void* slot, std::int64_t& value) {
    value = *static_cast<std::int64_t*>(slot);
    return true;
  }

  static bool store(void* slot, std::int64_t value) {
    *static_cast<std::int64_t*>(slot) = value;
    return true;
  }

  /// An element is a variable of its own, such as "a3".
  bool load(const Element& element, const Argument* arguments, std::int64_t& place,
            std::int64_t& value) {
    evaluate(element.index, arguments, *this, place);
    value = variables[std::string(element.name) + std::to_string(place)];
    return true;
  }

  bool store(const Element& element, const Argument* arguments, const std::int64_t* place,
             std::int64_t value) {
    std::int64_t index = place != nullptr ? *place : 0;
    if (place == nullptr) evaluate(element.index, arguments, *this, index);
    variables[std::string(element.name) + std::to_string(index)] = value;
    return true;
  }

 private:
  Arena arena_;
};

TEST(Arithmetic, WrapsAtTheEdges) {
  Calculator calculate;
  EXPECT_EQ(calculate("9223372036854775807 + 1"), "-9223372036854775808");
  EXPECT_EQ(calculate("-9223372036854775808 / -1"), "-9223372036854775808");
  EXPECT_EQ(calculate("-9223372036854775808 % -1"), "0");
  EXPECT_EQ(calculate("99999999999999999999"), "9223372036854775807");
  EXPECT_EQ(calculate("1 << 65"), "2");
}

TEST(Arithmetic, SkipsWhatIsNotChosen) {
  Calculator calculate;
  EXPECT_EQ(calculate("0 && (a = 1 / 0)"), "0");
  EXPECT_EQ(calculate("2 || (a = 1)"), "1");
  EXPECT_EQ(calculate("0 ? a = 1 : (b += 7)"), "7");
  EXPECT_EQ(calculate.variables, (std::map<std::string, std::int64_t>{{"a", 0}, {"b", 7}}));
}

TEST(Arithmetic, NamesEachError) {
  Calculator calculate;
  EXPECT_EQ(calculate("1 +"), "expected an operand");
  EXPECT_EQ(calculate("(1"), "expected ')'");
  EXPECT_EQ(calculate("1 ? 2"), "expected ':'");
  EXPECT_EQ(calculate("1 2"), "expected an operator");
  EXPECT_EQ(calculate("08"), "invalid number");
  EXPECT_EQ(calculate("2 ** 3"), "** is a bash feature");
  EXPECT_EQ(calculate("1 % 0"), "division by zero");
}

TEST(Arithmetic, EvaluatesASubscriptOnceForAChange) {
  Calculator calculate;
  EXPECT_EQ(calculate("a[i++] += 5, a[--i]++ * 10 + a[i] + i", Grammar::extended), "56");
  EXPECT_EQ(calculate("a[i] = ++i", Grammar::extended), "1");
  EXPECT_EQ(calculate.variables["a1"], 1);
}

TEST(Arithmetic, CarriesOutWhatPrecedesAnError) {
  Calculator calculate;
  EXPECT_EQ(calculate("a = 2 ** 3, 0 && (b = 1, )", Grammar::extended),
            "syntax error: operand expected (error token is \")\")");
  EXPECT_EQ(calculate.variables, (std::map<std::string, std::int64_t>{{"a", 8}, {"b", 0}}));
}

TEST(Arithmetic, ReadsValuesAsNumbersOnly) {
  std::int64_t value = 0;
  EXPECT_TRUE(parse_value(" -0x10 ", value));
  EXPECT_EQ(value, -16);
  for (const char* text : {"a", "1+1", "--1", "1 2", "+"}) {
    EXPECT_FALSE(parse_value(text, value)) << text;
  }
}

struct Expression {
  std::string text;
  std::int64_t value;
  int precedence;
};

constexpr int operand_precedence = 9;

/// A random tree with its value, written with only the parentheses that it needs.
Expression random_expression(std::mt19937& random, int depth) {
  if (depth == 0 || random() % 4 == 0) {
    const auto value = static_cast<std::int64_t>(random() % 7) - 3;
    return {std::to_string(value), value, operand_precedence};
  }
  const Expression left = random_expression(random, depth - 1);
  const Expression right = random_expression(random, depth - 1);
  const std::int64_t a = left.value;
  const std::int64_t b = right.value;
  const auto truth = [](bool holds) { return holds ? 1 : 0; };
  const Expression choices[] = {{"*", a * b, 8},
                                {"+", a + b, 7},
                                {"-", a - b, 7},
                                {"<", truth(a < b), 6},
                                {">=", truth(a >= b), 6},
                                {"!=", truth(a != b), 5},
                                {"&", a & b, 4},
                                {"^", a ^ b, 3},
                                {"|", a | b, 2},
                                {"&&", truth(a != 0 && b != 0), 1},
                                {"||", truth(a != 0 || b != 0), 0}};
  Expression whole = choices[random() % std::size(choices)];
  const auto side = [](const Expression& each, int weakest) {
    return each.precedence < weakest ? "(" + each.text + ")" : each.text;
  };
  whole.text =
      side(left, whole.precedence) + " " + whole.text + " " + side(right, whole.precedence + 1);
  return whole;
}

TEST(Arithmetic, AgreesWithTheCompilerOnRandomExpressions) {
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  Calculator calculate;
  for (int i = 0; i < 2000; ++i) {
    const Expression expression = random_expression(random, 5);
    ASSERT_EQ(calculate(expression.text), std::to_string(expression.value)) << expression.text;
  }
}

}  // namespace
}  // namespace spry::arith
