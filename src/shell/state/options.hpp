#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "shell/syntax/dialect.hpp"

namespace spry::state {

enum class Option : std::uint8_t {
  errexit,
  noglob,
  ignoreeof,
  interactive,
  monitor,
  noexec,
  standard_input,
  xtrace,
  verbose,
  vi,
  emacs,
  noclobber,
  allexport,
  notify,
  nounset,
  privileged,
  nolog,
  pipefail,
  debug,
  hashall,
  // Only bash has the rest.
  braceexpand,
  errtrace,
  functrace,
  histexpand,
  history,
  interactive_comments,
  keyword,
  onecmd,
  physical,
  posix,
  command_string,  // Started with -c.
};

/// The options of bash's `shopt`, in the order in which it lists them. All are off under POSIX.
enum class Shopt : std::uint8_t {
  autocd,
  assoc_expand_once,
  cdable_vars,
  cdspell,
  checkhash,
  checkjobs,
  checkwinsize,
  cmdhist,
  compat31,
  compat32,
  compat40,
  compat41,
  compat42,
  compat43,
  compat44,
  complete_fullquote,
  direxpand,
  dirspell,
  dotglob,
  execfail,
  expand_aliases,
  extdebug,
  extglob,
  extquote,
  failglob,
  force_fignore,
  globasciiranges,
  globskipdots,
  globstar,
  gnu_errfmt,
  histappend,
  histreedit,
  histverify,
  hostcomplete,
  huponexit,
  inherit_errexit,
  interactive_comments,
  lastpipe,
  lithist,
  localvar_inherit,
  localvar_unset,
  login_shell,
  mailwarn,
  no_empty_cmd_completion,
  nocaseglob,
  nocasematch,
  noexpand_translation,
  nullglob,
  patsub_replacement,
  progcomp,
  progcomp_alias,
  promptvars,
  restricted_shell,
  shift_verbose,
  sourcepath,
  varredir_close,
  xpg_echo,
};

class Options {
 public:
  /// As bash starts a script.
  static Options bash_defaults();

  bool has(Option option) const { return (bits_ & bit(option)) != 0; }
  bool has_either(Option a, Option b) const { return (bits_ & (bit(a) | bit(b))) != 0; }
  void set(Option option, bool on) { bits_ = on ? bits_ | bit(option) : bits_ & ~bit(option); }

  bool has(Shopt option) const { return (shopts_ & bit(option)) != 0; }
  void set(Shopt option, bool on) { shopts_ = on ? shopts_ | bit(option) : shopts_ & ~bit(option); }

  /// Takes those of `set` from `other`, and leaves those of `shopt`.
  void restore_from(const Options& other) { bits_ = other.bits_; }

 private:
  template <typename Kind>
  static constexpr std::uint64_t bit(Kind option) {
    return std::uint64_t{1} << static_cast<unsigned>(option);
  }

  std::uint64_t bits_ = 0;
  std::uint64_t shopts_ = 0;
};

struct OptionName {
  Option option;
  char letter;  // 0 if it has none.
  std::string_view name;
};

/// In the order in which `set -o` lists them.
std::span<const OptionName> option_names(syntax::Dialect dialect = syntax::Dialect::posix);

/// By Shopt's values.
std::span<const std::string_view> shopt_names();

/// $-
std::string option_letters(const Options& options, syntax::Dialect dialect);

/// The values of SHELLOPTS and BASHOPTS: the names of those that are on, between colons.
std::string names_of_set_options(const Options& options);
std::string names_of_set_shopts(const Options& options);

}  // namespace spry::state
