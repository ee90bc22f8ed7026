#pragma once

#include <cstdint>
#include <optional>

#include "shell/builtins/builtin.hpp"

namespace spry::builtins {

/// The one number that bash's `break`, `exit`, `return` and `shift` take.
struct Count {
  std::int64_t value = 0;
  std::optional<Result> failure = {};  // After a report. Its flow is `next` if it is no number.
};

Count read_count(Context& context, Arguments arguments, std::int64_t if_missing);

}  // namespace spry::builtins
