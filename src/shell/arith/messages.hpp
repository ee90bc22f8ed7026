#pragma once

#include <string>

#include "shell/arith/program.hpp"

namespace spry::arith {

/// Replaces each marker in `source`, and moves `arguments` past those that it used.
std::string with_arguments(std::string_view source, const Argument*& arguments);

/// Says what went wrong in `source`, whose markers stand for `arguments`.
[[gnu::cold]] std::string describe(Fault fault, std::string_view source, const Argument* arguments,
                                   Grammar grammar);

}  // namespace spry::arith
