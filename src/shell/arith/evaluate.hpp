#pragma once

#include <cstdint>
#include <utility>

#include "shell/arith/program.hpp"

namespace spry::arith {

namespace detail {

// Unsigned, so that overflow wraps as it does in other shells.
constexpr std::uint64_t bits(std::int64_t value) { return static_cast<std::uint64_t>(value); }
constexpr std::int64_t wrap(std::uint64_t value) { return static_cast<std::int64_t>(value); }

constexpr std::int64_t raise(std::int64_t base, std::int64_t exponent) {
  std::uint64_t result = 1;
  for (std::uint64_t factor = bits(base); exponent > 0; exponent >>= 1, factor *= factor) {
    if ((exponent & 1) != 0) result *= factor;
  }
  return wrap(result);
}

}  // namespace detail

/// Runs a program. `environment` has these functions, which give false to refuse:
///
///     load(void* variable, int64_t& value)
///     store(void* variable, int64_t value)
///     load(const Element&, const Argument*, int64_t& place, int64_t& value)
///     store(const Element&, const Argument*, const int64_t* place_or_null, int64_t value)
template <typename Environment>
[[gnu::always_inline]] inline Fault evaluate(const Program& program, const Argument* arguments,
                                             Environment& environment, std::int64_t& result) {
  constexpr Fault refused{Error::refused};
  using detail::bits;
  using detail::wrap;
  std::int64_t a = 0;
  std::int64_t* top = program.stack;
  for (const Instruction* next = program.code.data();; ++next) {
    std::int64_t b = next->value;
    if (next->operand == Operand::constant) [[likely]] {
    } else if (next->operand == Operand::variable) {
      if (!environment.load(next->variable, b)) return refused;
    } else if (next->operand == Operand::stack) {
      b = std::exchange(a, *--top);
    } else if (next->operand == Operand::argument) {
      b = arguments[b].number;
    } else {
      if (!environment.load(*next->element, arguments, top[0], top[1])) return refused;
      b = top[1];
    }
    switch (next->operation) {
      case Operation::load: *top++ = std::exchange(a, b); break;
      case Operation::power:
        if (b < 0) return {Error::negative_exponent, next->position};
        a = detail::raise(a, b);
        break;
      case Operation::multiply: a = wrap(bits(a) * bits(b)); break;
      case Operation::divide:
        if (b == 0) return {Error::division_by_zero, next->position};
        a = b == -1 ? wrap(0 - bits(a)) : a / b;
        break;
      case Operation::remainder:
        if (b == 0) return {Error::division_by_zero, next->position};
        a = b == -1 ? 0 : a % b;
        break;
      case Operation::add: a = wrap(bits(a) + bits(b)); break;
      case Operation::subtract: a = wrap(bits(a) - bits(b)); break;
      case Operation::shift_left: a = wrap(bits(a) << (bits(b) & 63U)); break;
      case Operation::shift_right: a >>= bits(b) & 63U; break;
      case Operation::less: a = a < b ? 1 : 0; break;
      case Operation::less_or_equal: a = a <= b ? 1 : 0; break;
      case Operation::greater: a = a > b ? 1 : 0; break;
      case Operation::greater_or_equal: a = a >= b ? 1 : 0; break;
      case Operation::equal: a = a == b ? 1 : 0; break;
      case Operation::not_equal: a = a != b ? 1 : 0; break;
      case Operation::bit_and: a &= b; break;
      case Operation::bit_xor: a ^= b; break;
      case Operation::bit_or: a |= b; break;
      case Operation::negate: a = wrap(0 - bits(a)); break;
      case Operation::complement: a = ~a; break;
      case Operation::logical_not: a = a == 0 ? 1 : 0; break;
      case Operation::to_boolean: a = a != 0 ? 1 : 0; break;
      case Operation::pop: a = *--top; break;
      case Operation::store:
        if (!environment.store(next->variable, a)) return refused;
        break;
      case Operation::step_then_load:
      case Operation::load_then_step:
        *top++ = std::exchange(a, wrap(bits(b) + bits(next->step)));
        if (!environment.store(next->variable, a)) return refused;
        if (next->operation == Operation::load_then_step) a = b;
        break;
      case Operation::store_element:
        if (!environment.store(*next->element, arguments, nullptr, a)) return refused;
        break;
      case Operation::locate:
        if (!environment.load(*next->element, arguments, top[1], top[0])) return refused;
        std::swap(a, top[0]);
        top += 2;
        break;
      case Operation::store_located:
        if (!environment.store(*next->element, arguments, --top, a)) return refused;
        break;
      case Operation::finish: result = a; return {};
      case Operation::fail: return {program.error, next->position};
      case Operation::skip: next += b; break;
      case Operation::skip_if_zero_else_pop:
      case Operation::skip_if_nonzero_else_pop:
        if ((a == 0) == (next->operation == Operation::skip_if_zero_else_pop)) {
          next += b;
        } else {
          a = *--top;
        }
        break;
      case Operation::pop_and_skip_if_zero:
        if (std::exchange(a, *--top) == 0) next += b;
        break;
      default: __builtin_unreachable();
    }
  }
}

}  // namespace spry::arith
