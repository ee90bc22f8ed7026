#include "shell/state/options.hpp"

#include <algorithm>

namespace spry::state {
namespace {

constexpr OptionName posix_names[] = {
    {Option::errexit, 'e', "errexit"},
    {Option::noglob, 'f', "noglob"},
    {Option::ignoreeof, 'I', "ignoreeof"},
    {Option::interactive, 'i', "interactive"},
    {Option::monitor, 'm', "monitor"},
    {Option::noexec, 'n', "noexec"},
    {Option::standard_input, 's', "stdin"},
    {Option::xtrace, 'x', "xtrace"},
    {Option::verbose, 'v', "verbose"},
    {Option::vi, 'V', "vi"},
    {Option::emacs, 'E', "emacs"},
    {Option::noclobber, 'C', "noclobber"},
    {Option::allexport, 'a', "allexport"},
    {Option::notify, 'b', "notify"},
    {Option::nounset, 'u', "nounset"},
    {Option::privileged, 'p', "privileged"},
    {Option::nolog, 0, "nolog"},
    {Option::pipefail, 0, "pipefail"},
    {Option::debug, 0, "debug"},
    {Option::hashall, 'h', "hashall"},
};

constexpr OptionName bash_names[] = {
    {Option::allexport, 'a', "allexport"},
    {Option::braceexpand, 'B', "braceexpand"},
    {Option::emacs, 0, "emacs"},
    {Option::errexit, 'e', "errexit"},
    {Option::errtrace, 'E', "errtrace"},
    {Option::functrace, 'T', "functrace"},
    {Option::hashall, 'h', "hashall"},
    {Option::histexpand, 'H', "histexpand"},
    {Option::history, 0, "history"},
    {Option::ignoreeof, 0, "ignoreeof"},
    {Option::interactive_comments, 0, "interactive-comments"},
    {Option::keyword, 'k', "keyword"},
    {Option::monitor, 'm', "monitor"},
    {Option::noclobber, 'C', "noclobber"},
    {Option::noexec, 'n', "noexec"},
    {Option::noglob, 'f', "noglob"},
    {Option::nolog, 0, "nolog"},
    {Option::notify, 'b', "notify"},
    {Option::nounset, 'u', "nounset"},
    {Option::onecmd, 't', "onecmd"},
    {Option::physical, 'P', "physical"},
    {Option::pipefail, 0, "pipefail"},
    {Option::posix, 0, "posix"},
    {Option::privileged, 'p', "privileged"},
    {Option::verbose, 'v', "verbose"},
    {Option::vi, 0, "vi"},
    {Option::xtrace, 'x', "xtrace"},
};

constexpr std::string_view names_of_shopts[] = {"autocd",
                                                "assoc_expand_once",
                                                "cdable_vars",
                                                "cdspell",
                                                "checkhash",
                                                "checkjobs",
                                                "checkwinsize",
                                                "cmdhist",
                                                "compat31",
                                                "compat32",
                                                "compat40",
                                                "compat41",
                                                "compat42",
                                                "compat43",
                                                "compat44",
                                                "complete_fullquote",
                                                "direxpand",
                                                "dirspell",
                                                "dotglob",
                                                "execfail",
                                                "expand_aliases",
                                                "extdebug",
                                                "extglob",
                                                "extquote",
                                                "failglob",
                                                "force_fignore",
                                                "globasciiranges",
                                                "globskipdots",
                                                "globstar",
                                                "gnu_errfmt",
                                                "histappend",
                                                "histreedit",
                                                "histverify",
                                                "hostcomplete",
                                                "huponexit",
                                                "inherit_errexit",
                                                "interactive_comments",
                                                "lastpipe",
                                                "lithist",
                                                "localvar_inherit",
                                                "localvar_unset",
                                                "login_shell",
                                                "mailwarn",
                                                "no_empty_cmd_completion",
                                                "nocaseglob",
                                                "nocasematch",
                                                "noexpand_translation",
                                                "nullglob",
                                                "patsub_replacement",
                                                "progcomp",
                                                "progcomp_alias",
                                                "promptvars",
                                                "restricted_shell",
                                                "shift_verbose",
                                                "sourcepath",
                                                "varredir_close",
                                                "xpg_echo"};

static_assert(std::size(names_of_shopts) == static_cast<std::size_t>(Shopt::xpg_echo) + 1);

std::string bash_letters(const Options& options) {
  std::string letters;
  for (const char letter : std::string_view("abefhikmnptuvxBCEHPT")) {
    const OptionName* entry = std::ranges::find(bash_names, letter, &OptionName::letter);
    if (options.has(letter == 'i' ? Option::interactive : entry->option)) letters += letter;
  }
  if (options.has(Option::command_string)) letters += 'c';
  if (options.has(Option::standard_input)) letters += 's';
  return letters;
}

void add_to_list(std::string& list, std::string_view name) {
  if (!list.empty()) list += ':';
  list += name;
}

}  // namespace

Options Options::bash_defaults() {
  Options options;
  for (const Option option : {Option::braceexpand, Option::hashall, Option::interactive_comments}) {
    options.set(option, true);
  }
  for (const Shopt option :
       {Shopt::checkwinsize, Shopt::cmdhist, Shopt::complete_fullquote, Shopt::extquote,
        Shopt::force_fignore, Shopt::globasciiranges, Shopt::globskipdots, Shopt::hostcomplete,
        Shopt::interactive_comments, Shopt::patsub_replacement, Shopt::progcomp, Shopt::promptvars,
        Shopt::sourcepath}) {
    options.set(option, true);
  }
  return options;
}

std::span<const OptionName> option_names(syntax::Dialect dialect) {
  if (dialect == syntax::Dialect::bash) return bash_names;
  return posix_names;
}

std::span<const std::string_view> shopt_names() { return names_of_shopts; }

std::string option_letters(const Options& options, syntax::Dialect dialect) {
  if (dialect == syntax::Dialect::bash) return bash_letters(options);
  std::string letters;
  for (const OptionName& each : posix_names) {
    if (each.letter != 0 && options.has(each.option)) letters.insert(0, 1, each.letter);
  }
  return letters;
}

std::string names_of_set_options(const Options& options) {
  std::string list;
  for (const OptionName& each : bash_names) {
    if (options.has(each.option)) add_to_list(list, each.name);
  }
  return list;
}

std::string names_of_set_shopts(const Options& options) {
  std::string list;
  for (std::size_t i = 0; i < std::size(names_of_shopts); ++i) {
    if (options.has(static_cast<Shopt>(i))) add_to_list(list, names_of_shopts[i]);
  }
  return list;
}

}  // namespace spry::state
