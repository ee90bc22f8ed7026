#include "shell/builtins/special_variables.hpp"

#include <sys/auxv.h>

#include "shell/builtins/computed_variables.hpp"
#include "shell/builtins/support.hpp"
#include "shell/state/functions.hpp"

namespace spry::builtins {
namespace {

struct SpecialVariable {
  std::string_view name;
  Special which;
  state::Variable::Attributes attributes = 0;
  bool yields_to_environment = false;
};

constexpr auto as_integer = state::Variable::integer;
constexpr auto as_readonly = state::Variable::readonly;
constexpr auto as_array = state::Variable::indexed;
constexpr auto as_table = state::Variable::associative;

constexpr SpecialVariable special_variables[] = {
    {"_", Special::last_argument},
    {"BASH", Special::own_path},
    {"BASHOPTS", Special::shopts, as_readonly},
    {"BASHPID", Special::process_id, as_integer},
    {"BASH_ALIASES", Special::aliases, as_table},
    {"BASH_ARGC", Special::argument_counts, as_array},
    {"BASH_ARGV", Special::arguments, as_array},
    {"BASH_ARGV0", Special::shell_name},
    {"BASH_CMDS", Special::locations, as_table},
    {"BASH_COMMAND", Special::command},
    {"BASH_LINENO", Special::call_lines, as_array},
    {"BASH_SOURCE", Special::sources, as_array},
    {"BASH_SUBSHELL", Special::subshell},
    {"BASH_VERSINFO", Special::version, as_array | as_readonly},
    {"DIRSTACK", Special::directories, as_array},
    {"EPOCHREALTIME", Special::epoch_time},
    {"EPOCHSECONDS", Special::epoch_seconds},
    {"EUID", Special::effective_user, as_integer | as_readonly, true},
    {"FUNCNAME", Special::function_names, as_array, true},
    {"GROUPS", Special::groups, as_array, true},
    {"HISTCMD", Special::history_number, as_integer},
    {"HOSTNAME", Special::host_name, 0, true},
    {"PIPESTATUS", Special::statuses, as_array, true},
    {"RANDOM", Special::random, as_integer},
    {"SECONDS", Special::seconds, as_integer},
    {"SHELL", Special::login_shell, 0, true},
    {"SHELLOPTS", Special::options, as_readonly},
    {"SRANDOM", Special::secure_random, as_integer},
    {"UID", Special::user, as_integer | as_readonly, true},
};

void count_this_shell(Context& context) {
  constexpr std::int64_t deepest = 999;
  state::Variables& variables = context.state.variables;
  state::Variable& variable = variables["SHLVL"];
  const std::int64_t outer = parse_padded(variable.value().text()).value_or(0);
  if (outer >= deepest) {
    io::report(context.state, context.io,
               {"warning: shell level (", Decimal(std::min(outer, INT64_MAX - 1) + 1),
                ") too high, resetting to 1"});
  }
  variables.assign(variable, outer >= deepest ? 1 : std::max<std::int64_t>(outer + 1, 0));
  variables.mark_exported(variable);
}

void set_constants(state::Variables& variables) {
  variables.assign(variables["BASH_VERSION"], std::string_view("5.2.15(1)-release"));
  variables.assign(variables["OPTERR"], std::int64_t{1});
  variables.set_default(variables["HOSTTYPE"], machine_name.substr(0, machine_name.find('-')));
  variables.set_default(variables["MACHTYPE"], machine_name);
  variables.set_default(variables["COMP_WORDBREAKS"], " \t\n\"'@><=;|&(:");
  variables.set_default(variables["OSTYPE"], "linux-gnu");
  variables.set_default(variables["TERM"], "dumb");
  variables.change_attributes(variables["OPTIND"], as_integer);
  variables.change_attributes(variables["PPID"], as_integer | as_readonly);
  variables.mark_exported(variables["OLDPWD"]);
}

/// Only a path that starts this dialect will do. Any other is found when it is asked for.
void name_own_path(state::State& state, std::string_view own_name) {
  if (!own_name.ends_with("bash") || own_name.find('/') == std::string_view::npos) return;
  state::Variable& variable = state.variables["BASH"];
  if (own_name.starts_with('/')) {
    state.variables.assign(variable, own_name);
    return;
  }
  if (own_name.starts_with("./")) own_name.remove_prefix(2);
  const std::string path = concatenate({state.variables.get("PWD").value_or("."), "/", own_name});
  state.variables.assign(variable, std::string_view(path));
}

}  // namespace

void start_bash_variables(Context& context, std::string_view own_name) {
  state::State& state = context.state;
  state::Variables& variables = state.variables;
  // None of the shell's own variables is exported by -a.
  const bool exports_all = state.options.has(state::Option::allexport);
  state.options.set(state::Option::allexport, false);
  if (variables.computer() == nullptr) {
    variables.set_computer(std::make_unique<ComputedVariables>(state, context.evaluator));
  }
  static_cast<ComputedVariables*>(variables.computer())
      ->start_counting_seconds(parse_padded(variables["SECONDS"].value().text()).value_or(0));
  state.record_last_argument(variables.get("_").value_or(own_name));
  for (const SpecialVariable& each : special_variables) {
    state::Variable& variable = variables[each.name];
    if (each.yields_to_environment && variable.is_set()) continue;
    variables.make_computed(variable, static_cast<std::uint8_t>(each.which), each.attributes);
  }
  if (state.options.has(state::Option::command_string)) {
    variables.make_computed(variables["BASH_EXECUTION_STRING"],
                            static_cast<std::uint8_t>(Special::command_string), 0);
  }
  set_constants(variables);
  variables.tie_options();
  if (getauxval(AT_EUID) == 0) variables.assign(variables["PS4"], std::string_view("+ "));
  if (!state.options.has(state::Option::interactive)) {
    variables.unset(variables["PS1"]);
    variables.unset(variables["PS2"]);
  }
  count_this_shell(context);
  name_own_path(state, own_name);
  state.options.set(state::Option::allexport, exports_all);

  variables.import_foreign();
  if (!variables.trusts_environment || state.options.has(state::Option::privileged)) return;
  for (const std::string_view name : state::import_functions(state)) {
    io::report(state, context.io, {"error importing function definition for `", name, "'"});
  }
}

bool is_volatile(const state::Variable& variable) {
  return variable.has(state::Variable::computed) &&
         variable.special() < static_cast<std::uint8_t>(Special::last_argument);
}

bool is_unread(const state::Variable& variable) {
  const auto which = static_cast<Special>(variable.special());
  return variable.has(state::Variable::computed) && variable.indexed_array() == nullptr &&
         (which == Special::groups || which == Special::directories ||
          which >= Special::argument_counts);
}

bool is_permanent(const state::Variable& variable) {
  return variable.has(state::Variable::computed) &&
         variable.special() >= static_cast<std::uint8_t>(Special::sources);
}

}  // namespace spry::builtins
