#pragma once

#include <string_view>

#include "shell/builtins/builtin.hpp"

namespace spry::builtins {

/// The job that `id`, such as %1, %+ or %?text, names. Null, after a report, if there is not one.
state::Job* find_job(Context& context, std::string_view id);

/// The same, where a number is a pid.
state::Job* find_job_or_pid(Context& context, std::string_view id);

/// The operands of a command that was given no job. In bash's messages it has a name of its own.
inline constexpr std::string_view current_job[] = {"%+"};

}  // namespace spry::builtins
