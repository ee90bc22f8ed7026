#pragma once

#include "shell/builtins/builtin.hpp"

/// The built-ins' entry points, for the table.
namespace spry::builtins {

Result run_alias(Context& context, Arguments arguments);
Result run_bash_alias(Context& context, Arguments arguments);
Result run_bash_bracket(Context& context, Arguments arguments);
Result run_bash_break(Context& context, Arguments arguments);
Result run_bash_cd(Context& context, Arguments arguments);
Result run_bash_command(Context& context, Arguments arguments);
Result run_bash_continue(Context& context, Arguments arguments);
Result run_bash_echo(Context& context, Arguments arguments);
Result run_bash_eval(Context& context, Arguments arguments);
Result run_bash_exec(Context& context, Arguments arguments);
Result run_bash_exit(Context& context, Arguments arguments);
Result run_bash_hash(Context& context, Arguments arguments);
Result run_bash_jobs(Context& context, Arguments arguments);
Result run_bash_kill(Context& context, Arguments arguments);
Result run_bash_printf(Context& context, Arguments arguments);
Result run_bash_pwd(Context& context, Arguments arguments);
Result run_bash_read(Context& context, Arguments arguments);
Result run_bash_return(Context& context, Arguments arguments);
Result run_bash_shift(Context& context, Arguments arguments);
Result run_bash_test(Context& context, Arguments arguments);
Result run_bash_type(Context& context, Arguments arguments);
Result run_bash_ulimit(Context& context, Arguments arguments);
Result run_bash_umask(Context& context, Arguments arguments);
Result run_bash_wait(Context& context, Arguments arguments);
Result run_bg(Context& context, Arguments arguments);
Result run_bind(Context& context, Arguments arguments);
Result run_bracket(Context& context, Arguments arguments);
Result run_break(Context& context, Arguments arguments);
Result run_builtin(Context& context, Arguments arguments);
Result run_caller(Context& context, Arguments arguments);
Result run_cd(Context& context, Arguments arguments);
Result run_command(Context& context, Arguments arguments);
Result run_compgen(Context& context, Arguments arguments);
Result run_complete(Context& context, Arguments arguments);
Result run_compopt(Context& context, Arguments arguments);
Result run_continue(Context& context, Arguments arguments);
Result run_dirs(Context& context, Arguments arguments);
Result run_disown(Context& context, Arguments arguments);
Result run_dot(Context& context, Arguments arguments);
Result run_echo(Context& context, Arguments arguments);
Result run_enable(Context& context, Arguments arguments);
Result run_eval(Context& context, Arguments arguments);
Result run_exec(Context& context, Arguments arguments);
Result run_exit(Context& context, Arguments arguments);
Result run_export(Context& context, Arguments arguments);
Result run_false(Context& context, Arguments arguments);
Result run_fc(Context& context, Arguments arguments);
Result run_fg(Context& context, Arguments arguments);
Result run_getopts(Context& context, Arguments arguments);
Result run_hash(Context& context, Arguments arguments);
Result run_help(Context& context, Arguments arguments);
Result run_history(Context& context, Arguments arguments);
Result run_jobs(Context& context, Arguments arguments);
Result run_kill(Context& context, Arguments arguments);
Result run_local(Context& context, Arguments arguments);
Result run_logout(Context& context, Arguments arguments);
Result run_mapfile(Context& context, Arguments arguments);
Result run_popd(Context& context, Arguments arguments);
Result run_printf(Context& context, Arguments arguments);
Result run_pushd(Context& context, Arguments arguments);
Result run_pwd(Context& context, Arguments arguments);
Result run_read(Context& context, Arguments arguments);
Result run_readonly(Context& context, Arguments arguments);
Result run_return(Context& context, Arguments arguments);
Result run_set(Context& context, Arguments arguments);
Result run_shift(Context& context, Arguments arguments);
Result run_shopt(Context& context, Arguments arguments);
Result run_source(Context& context, Arguments arguments);
Result run_suspend(Context& context, Arguments arguments);
Result run_test(Context& context, Arguments arguments);
Result run_times(Context& context, Arguments arguments);
Result run_trap(Context& context, Arguments arguments);
Result run_true(Context& context, Arguments arguments);
Result run_type(Context& context, Arguments arguments);
Result run_ulimit(Context& context, Arguments arguments);
Result run_umask(Context& context, Arguments arguments);
Result run_unalias(Context& context, Arguments arguments);
Result run_unset(Context& context, Arguments arguments);
Result run_wait(Context& context, Arguments arguments);

}  // namespace spry::builtins
