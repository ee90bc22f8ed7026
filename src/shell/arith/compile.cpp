#include <algorithm>
#include <optional>

#include "base/stack_guard.hpp"
#include "base/text.hpp"
#include "shell/arith/code.hpp"
#include "shell/arith/tokens.hpp"

namespace spry::arith {
namespace {

/// Recursive descent. After the first error it acts as if the text had ended.
class Compiler {
 public:
  Compiler(std::string_view text, Grammar grammar, Arena& arena, Resolver& resolver)
      : rest_(text), grammar_(grammar), arena_(arena), resolver_(resolver), code_(arena) {
    program_.source = text;
  }

  Program compile() {
    skip_spaces(rest_);
    if (is_extended() && rest_.empty()) {
      code_.emit(Operation::load);
    } else {
      sequence();
    }
    if (!rest_.empty()) fail_at_operator(Error::missing_operator);
    code_.finish(fault_, program_);
    return program_;
  }

 private:
  /// A variable, or an element of one.
  struct Target {
    void* variable;
    const Element* element;
  };

  bool is_extended() const { return grammar_ == Grammar::extended; }

  /// Of the next token or, at the end, of the last.
  std::uint32_t position() const {
    return rest_.empty() ? last_position_
                         : static_cast<std::uint32_t>(rest_.data() - program_.source.data());
  }

  void fail(Error error) {
    if (fault_.error == Error::none) fault_ = {error, position()};
    code_.seal();
    rest_ = {};
  }

  void fail_at_operator(Error usual) {
    constexpr std::string_view punctuation = "+-*/%<>=!&^|~?:,()";
    const bool is_token = rest_.empty() || is_name_byte(rest_[0]) || rest_[0] == argument_marker ||
                          punctuation.find(rest_[0]) != std::string_view::npos;
    fail(is_token || !is_extended() ? usual : Error::unknown_operator);
  }

  void advance(std::size_t length) {
    last_position_ = position();
    rest_.remove_prefix(length);
    skip_spaces(rest_);
  }

  bool accept(char c) {
    if (!rest_.starts_with(c)) return false;
    advance(1);
    return true;
  }

  template <typename Rule>
  void nested(Rule rule) {
    if (++depth_ > deepest_nesting) {
      fail(Error::too_deep);
    } else if (stack_is_low()) {
      on_fresh_stack(rule);
    } else {
      rule();
    }
    --depth_;
  }

  /// Of the name, with any subscript, that comes next.
  std::size_t target_length() const {
    const std::size_t length = name_length(rest_);
    const bool has_subscript = length > 0 && is_extended() && rest_.substr(length).starts_with('[');
    if (!has_subscript) return length;
    const std::size_t subscript = subscript_length(rest_.substr(length));
    // A lone quote may yet be a part of a key.
    return length + (subscript > 0 ? subscript : rest_.substr(length).find(']') + 1);
  }

  Target take_target(std::size_t length) {
    const std::string_view name = rest_.substr(0, name_length(rest_));
    Target target{resolver_.resolve(name), nullptr};
    if (length > name.size()) {
      target.element =
          element(target, name, rest_.substr(name.size() + 1, length - name.size() - 2));
    } else if (is_extended() && rest_.substr(length).starts_with('[')) {
      fail(Error::missing_bracket);
    }
    if (!rest_.empty()) advance(length);
    return target;
  }

  const Element* element(Target array, std::string_view name, std::string_view subscript) {
    auto* element = arena_.make<Element>(array.variable, name, arguments_,
                                         needs_expansion(subscript), Program{.source = subscript});
    arguments_ += static_cast<std::size_t>(std::ranges::count(subscript, argument_marker));
    if (element->needs_expansion) return element;
    // Each level reads the text again, to find its end.
    if (subscript_depth_ < deepest_subscripts) {
      nested([&] {
        Compiler inner(subscript, grammar_, arena_, resolver_);
        inner.depth_ = depth_;
        inner.subscript_depth_ = subscript_depth_ + 1;
        element->index = inner.compile();
      });
    } else {
      element->index.error = Error::subscripts_too_deep;
    }
    if (element->index.error == Error::too_deep ||
        element->index.error == Error::subscripts_too_deep)
      fail(element->index.error);
    return element;
  }

  /// `operation` is `load` or `locate`.
  void load(Operation operation, Target target) {
    if (target.element == nullptr) {
      code_.emit(Operation::load, Operand::variable).variable = target.variable;
    } else {
      const Operand operand = operation == Operation::load ? Operand::element : Operand::constant;
      code_.emit(operation, operand).element = target.element;
    }
  }

  /// `operation` is the one for an element.
  void store(Operation operation, Target target) {
    if (target.element == nullptr) {
      code_.emit(Operation::store).variable = target.variable;
    } else {
      code_.emit(operation).element = target.element;
    }
  }

  void step(Operation operation, Target target, std::int8_t by) {
    if (target.element == nullptr) {
      Instruction& instruction = code_.emit(operation, Operand::variable);
      instruction.variable = target.variable;
      instruction.step = by;
      return;
    }
    load(Operation::locate, target);
    code_.emit(Operation::add, Operand::constant, by);
    store(Operation::store_located, target);
    if (operation == Operation::load_then_step)
      code_.emit(Operation::subtract, Operand::constant, by);
  }

  /// 1 if `++` comes next, -1 for `--`, and otherwise 0.
  std::int8_t step_ahead() const {
    if (!is_extended()) return 0;
    return static_cast<std::int8_t>(rest_.starts_with("++") - rest_.starts_with("--"));
  }

  bool is_at_prefix_step() const {
    if (step_ahead() == 0) return false;
    std::string_view after = rest_.substr(2);
    skip_spaces(after);
    return name_length(after) > 0;
  }

  /// Of the `=`, `+=` or the like that `text` starts with; 0 if there is none.
  std::size_t assigner_length(std::string_view text) const {
    const auto binary = binary_at(text, grammar_);
    if (!binary) return text.starts_with('=') ? 1 : 0;
    return binary->can_assign() && text.substr(binary->length).starts_with('=') ? binary->length + 1
                                                                                : 0;
  }

  void sequence() {
    assignment();
    while (is_extended() && accept(',')) {
      code_.emit(Operation::pop);
      assignment();
    }
  }

  void assignment() {
    const std::size_t length = target_length();
    std::string_view after = rest_.substr(length);
    skip_spaces(after);
    const std::size_t assigner = length > 0 ? assigner_length(after) : 0;
    if (assigner == 0) {
      conditional();
      if (is_extended() && assigner_length(rest_) > 0) fail(Error::assigns_to_value);
      return;
    }
    const Target target = take_target(length);
    if (rest_.empty()) return;
    const auto binary = binary_at(rest_, grammar_);
    advance(assigner);
    if (binary) load(Operation::locate, target);
    const std::size_t right = code_.size();
    nested([&] { assignment(); });
    if (binary) code_.combine(binary->operation, right).position = position();
    store(binary ? Operation::store_located : Operation::store_element, target);
  }

  void conditional() {
    binary(Binary::or_precedence);
    if (!accept('?')) return;
    const std::size_t to_alternative = code_.emit_skip(Operation::pop_and_skip_if_zero);
    if (is_extended() && (rest_.empty() || rest_[0] == ':')) fail(Error::missing_branch);
    nested([&] { sequence(); });
    if (!accept(':')) fail_at_operator(Error::missing_colon);
    if (is_extended() && rest_.empty()) fail(Error::missing_branch);
    const std::size_t to_end = code_.emit_skip(Operation::skip);
    code_.land(to_alternative);
    nested([&] { conditional(); });
    code_.land(to_end);
  }

  void binary(int weakest) {
    unary();
    for (auto next = binary_at(rest_, grammar_); next && next->precedence >= weakest;
         next = binary_at(rest_, grammar_)) {
      if (is_extended() && (assigner_length(rest_) > 0 || is_at_prefix_step())) return;
      advance(next->length);
      const std::uint32_t operand_position = position();
      const std::size_t right =
          next->is_logical() ? code_.emit_skip(next->operation) : code_.size();
      if (next->operation == Operation::power) {
        nested([&] { binary(next->precedence); });
        code_.combine(Operation::power, right).position = position();
        continue;
      }
      binary(next->precedence + 1);
      if (next->is_logical()) {
        code_.land(right);
        code_.emit(Operation::to_boolean);
      } else {
        code_.combine(next->operation, right).position = operand_position;
      }
    }
  }

  void unary() {
    const char sign = rest_.empty() ? ' ' : rest_[0];
    if (sign != '+' && sign != '-' && sign != '~' && sign != '!') return primary();
    if (is_at_prefix_step()) return prefix_step();
    advance(1);
    // The most negative number has no positive counterpart.
    if (sign == '-' && starts_with_digit() && !is_extended()) return c_constant(true);
    nested([&] { unary(); });
    if (sign == '-') code_.emit(Operation::negate);
    if (sign == '~') code_.emit(Operation::complement);
    if (sign == '!') code_.emit(Operation::logical_not);
  }

  void prefix_step() {
    const std::int8_t by = step_ahead();
    advance(2);
    step(Operation::step_then_load, take_target(target_length()), by);
    if (step_ahead() != 0)
      fail(step_ahead() > 0 ? Error::increments_value : Error::decrements_value);
  }

  bool starts_with_digit() const { return !rest_.empty() && is_digit(rest_[0]); }

  void c_constant(bool negative) {
    code_.emit(Operation::load, Operand::constant, take_c_constant(rest_, negative));
    if (!rest_.empty() && is_name_byte(rest_[0])) fail(Error::invalid_number);
    skip_spaces(rest_);
  }

  void extended_constant() {
    const std::size_t length = extended_constant_length(rest_);
    std::int64_t value = 0;
    const Error error = read_extended_constant(rest_.substr(0, length), value);
    if (error != Error::none) return fail(error);
    code_.emit(Operation::load, Operand::constant, value);
    advance(length);
  }

  void variable(std::size_t length) {
    const Target target = take_target(length);
    if (const std::int8_t by = step_ahead()) {
      step(Operation::load_then_step, target, by);
      return advance(2);
    }
    program_.minds_signs |=
        is_extended() && rest_.size() > 1 && rest_[0] == '-' && rest_[1] == argument_marker;
    load(Operation::load, target);
  }

  void primary() {
    if (accept('(')) {
      nested([&] { sequence(); });
      if (!accept(')')) fail_at_operator(Error::missing_parenthesis);
    } else if (accept(argument_marker)) {
      code_.emit(Operation::load, Operand::argument, static_cast<std::int64_t>(arguments_++));
    } else if (const std::size_t length = target_length()) {
      variable(length);
    } else if (starts_with_digit()) {
      is_extended() ? extended_constant() : c_constant(false);
    } else {
      fail(Error::missing_operand);
    }
  }

  std::string_view rest_;
  Grammar grammar_;
  Arena& arena_;
  Resolver& resolver_;
  Code code_;
  Program program_;
  Fault fault_;
  std::uint32_t last_position_ = 0;
  std::size_t arguments_ = 0;
  int depth_ = 0;
  int subscript_depth_ = 0;
};

}  // namespace

Program compile(std::string_view text, Grammar grammar, Arena& arena, Resolver& resolver) {
  return Compiler(text, grammar, arena, resolver).compile();
}

}  // namespace spry::arith
