#pragma once

#include <sys/resource.h>

#include <optional>

#include "shell/builtins/builtin.hpp"

/// What the dialects' `ulimit`s share.
namespace spry::builtins {

rlimit limits_of(int resource);

/// Gives the subshell a process first. Returns 0 or an errno value.
int change_limits(Context& context, int resource, const rlimit& limits);

/// A number of `unit`s, or "unlimited".
std::optional<rlim_t> parse_limit(std::string_view text, unsigned unit);
void print_limit(Context& context, rlim_t value, unsigned unit);

}  // namespace spry::builtins
