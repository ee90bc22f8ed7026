#include "shell/builtins/all.hpp"
#include "shell/builtins/declare.hpp"

namespace spry::builtins {
namespace {

// The name, what runs under POSIX, what runs under bash, and the traits.
constexpr Builtin table[] = {
    {".", run_dot, run_source},
    {":", run_true, run_true},
    {"[", run_bracket, run_bash_bracket, Builtin::is_test},
    {"alias", run_alias, run_bash_alias},
    {"bg", run_bg, run_bg},
    {"bind", nullptr, run_bind},
    {"break", run_break, run_bash_break},
    {"builtin", nullptr, run_builtin, Builtin::is_builtin},
    {"caller", nullptr, run_caller},
    {"cd", run_cd, run_bash_cd},
    {"chdir", run_cd, nullptr},
    {"command", run_command, run_bash_command, Builtin::is_command},
    {"compgen", nullptr, run_compgen},
    {"complete", nullptr, run_complete},
    {"compopt", nullptr, run_compopt},
    {"continue", run_continue, run_bash_continue},
    {"declare", nullptr, run_declare, Builtin::declares | Builtin::is_local},
    {"dirs", nullptr, run_dirs},
    {"disown", nullptr, run_disown},
    {"echo", run_echo, run_bash_echo},
    {"enable", nullptr, run_enable},
    {"eval", run_eval, run_bash_eval},
    {"exec", run_exec, run_bash_exec, Builtin::is_exec},
    {"exit", run_exit, run_bash_exit},
    {"export", run_export, run_bash_export, Builtin::declares},
    {"false", run_false, run_false},
    {"fc", run_fc, run_fc},
    {"fg", run_fg, run_fg},
    {"getopts", run_getopts, run_bash_getopts},
    {"hash", run_hash, run_bash_hash},
    {"help", nullptr, run_help},
    {"history", run_history, run_history, Builtin::needs_prompt},
    {"jobs", run_jobs, run_bash_jobs},
    {"kill", run_kill, run_bash_kill},
    {"let", nullptr, run_let},
    {"local", run_local, run_bash_local, Builtin::declares | Builtin::is_local},
    {"logout", nullptr, run_logout},
    {"mapfile", nullptr, run_mapfile},
    {"popd", nullptr, run_popd},
    {"printf", run_printf, run_bash_printf},
    {"pushd", nullptr, run_pushd},
    {"pwd", run_pwd, run_bash_pwd},
    {"read", run_read, run_bash_read},
    {"readarray", nullptr, run_mapfile},
    {"readonly", run_readonly, run_bash_readonly, Builtin::declares},
    {"return", run_return, run_bash_return},
    {"set", run_set, run_set},
    {"shift", run_shift, run_bash_shift},
    {"shopt", nullptr, run_shopt},
    {"source", nullptr, run_source},
    {"suspend", nullptr, run_suspend},
    {"test", run_test, run_bash_test, Builtin::is_test},
    {"times", run_times, run_times},
    {"trap", run_trap, run_trap},
    {"true", run_true, run_true},
    {"type", run_type, run_bash_type},
    {"typeset", nullptr, run_declare, Builtin::declares | Builtin::is_local},
    {"ulimit", run_ulimit, run_bash_ulimit},
    {"umask", run_umask, run_bash_umask},
    {"unalias", run_unalias, run_unalias},
    {"unset", run_unset, run_bash_unset},
    {"wait", run_wait, run_bash_wait},
};

static_assert(std::size(table) <= 64, "Settings::disabled_builtins has a bit for each");

}  // namespace

std::span<const Builtin> all() { return table; }

const Builtin* find(std::string_view name) {
  for (const Builtin& builtin : table) {
    if (same_text(builtin.name, name)) return &builtin;
  }
  return nullptr;
}

std::uint64_t Builtin::bit() const {
  return std::uint64_t{1} << static_cast<unsigned>(this - table);
}

}  // namespace spry::builtins
