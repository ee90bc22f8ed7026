#pragma once

#include "shell/builtins/builtin.hpp"

/// What the dialects' `kill`s share.
namespace spry::builtins {

/// Call first. May detach.
void prepare_to_signal(Context& context, int signal);

/// These return 0 or an errno value.
int signal_job(Context& context, state::Job& job, int signal);
int signal_process(Context& context, pid_t target, int signal);

}  // namespace spry::builtins
