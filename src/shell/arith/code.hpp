#pragma once

#include <algorithm>
#include <utility>

#include "shell/arith/program.hpp"

namespace spry::arith {

/// Collects instructions. Once sealed it takes no more, and skips that are open land at its end.
class Code {
 public:
  explicit Code(Arena& arena) : arena_(arena) {}

  std::size_t size() const { return size_; }
  void seal() { is_sealed_ = true; }

  Instruction& emit(Operation operation, Operand operand = Operand::constant,
                    std::int64_t value = 0) {
    if (is_sealed_) return discarded_;
    if (size_ == capacity_) {
      capacity_ = std::max<std::size_t>(capacity_ * 4, 6);
      auto* larger = arena_.allocate_array<Instruction>(capacity_);
      std::copy_n(std::exchange(code_, larger), size_, larger);
    }
    return code_[size_++] = {operation, operand, 0, 0, {value}};
  }

  std::size_t emit_skip(Operation operation) {
    emit(operation);
    return is_sealed_ ? 0 : size_;
  }

  void land(std::size_t skip) {
    if (skip != 0) code_[skip - 1].value = static_cast<std::int64_t>(size_ - skip);
  }

  /// Applies `operation` to what came before `right` and what was compiled from there on.
  Instruction& combine(Operation operation, std::size_t right) {
    if (is_sealed_ || size_ != right + 1 || code_[right].operation != Operation::load)
      return emit(operation, Operand::stack);
    code_[right].operation = operation;
    return code_[right];
  }

  void finish(Fault fault, Program& program) {
    is_sealed_ = false;
    emit(fault.error == Error::none ? Operation::finish : Operation::fail).position =
        fault.position;
    program.code = {code_, size_};
    // Only `locate` pushes two values, and its store pushes none. Loading uses two above the top.
    program.stack = arena_.allocate_array<std::int64_t>(size_ + 2);
    program.error = fault.error;
  }

 private:
  Arena& arena_;
  Instruction* code_ = nullptr;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
  bool is_sealed_ = false;
  Instruction discarded_;
};

}  // namespace spry::arith
