#pragma once

#include "shell/exec/parts.hpp"
#include "shell/exec/subshells.hpp"

namespace spry::exec {

/// Why a subshell that runs `stage` must fork as it starts; null if it need not.
const char* reason_to_fork(expand::Expander& expander, const syntax::Node& stage,
                           const SubshellSpec& spec, bool is_piped);

/// Whether it is likely to begin in the shell's process, rather than as a program. Only speed
/// depends on the answer.
bool seems_to_run_in_shell(expand::Expander& expander, const syntax::Node& stage);

/// In bash, a simple command can list the jobs of the shell around it, unless it is a function.
bool keeps_jobs_in_view(expand::Expander& expander, const syntax::Node& stage);

}  // namespace spry::exec
