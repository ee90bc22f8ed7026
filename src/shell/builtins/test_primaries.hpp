#pragma once

#include <cstdint>
#include <string_view>

#include "shell/expand/expander.hpp"
#include "shell/io/table.hpp"
#include "shell/syntax/tree.hpp"

/// The questions that both `test` and `[[ ]]` ask. Each path is followed by a NUL.
namespace spry::builtins {

using Comparison = syntax::Test::Kind;

/// For any unary operator but -n, -z and those of `is_about_shell`.
bool test_file(io::Table& io, char letter, std::string_view operand);

constexpr bool is_about_shell(char letter) {
  return letter == 'v' || letter == 'o' || letter == 'R';
}

/// False after an expansion error.
bool test_shell(expand::Expander& expander, char letter, std::string_view operand, bool& answer);

/// For -nt, -ot and -ef.
bool compare_files(io::Table& io, std::string_view left, Comparison kind, std::string_view right);

constexpr bool compare_integers(std::int64_t left, Comparison kind, std::int64_t right) {
  switch (kind) {
    case Comparison::equal: return left == right;
    case Comparison::not_equal: return left != right;
    case Comparison::less: return left < right;
    case Comparison::less_or_equal: return left <= right;
    case Comparison::greater: return left > right;
    default: return left >= right;
  }
}

}  // namespace spry::builtins
