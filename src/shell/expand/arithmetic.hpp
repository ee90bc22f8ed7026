#pragma once

#include <cstdint>
#include <string_view>

#include "shell/expand/expander.hpp"

/// These give false after a report, which begins with `command` if there is one: "((" or "let".
/// Expander::failure or Expander::failure_of_command then says how to go on.
namespace spry::expand {

/// Expands the word as the inside of $(( )), and evaluates it. It is compiled only once.
bool evaluate(Expander& expander, const syntax::Word& expression, std::int64_t& result,
              std::string_view command = {});

/// Evaluates text that has been expanded already.
bool evaluate(Expander& expander, std::string_view expression, std::int64_t& result,
              std::string_view command = {});

}  // namespace spry::expand
