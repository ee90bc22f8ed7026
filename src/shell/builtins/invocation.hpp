#pragma once

#include <optional>
#include <string_view>

#include "shell/builtins/builtin.hpp"

namespace spry::builtins {

/// The shell's own command line, once the options that `set` also takes have been applied.
struct Invocation {
  bool has_command = false;        // -c
  bool is_login = false;           // -l
  bool monitor_was_given = false;  // -m or +m
  bool skips_profiles = false;     // --noprofile
  bool skips_rc_file = false;      // --norc
  bool has_answered = false;       // An option such as --version has done all that was wanted.
  std::string_view rc_file;
  Arguments operands;
};

/// `words` leaves out argv[0]. Only sets bits in State::options: it starts no job control.
/// Empty, after a report, if they are wrong.
std::optional<Invocation> parse_invocation(Context& context, Arguments words);

/// Turns an option of `set` on or off, with all that goes with it but job control.
void set_option(state::State& state, state::Option option, bool on);

/// False if `shopt` has no option of that name.
bool set_shopt(state::State& state, std::string_view name, bool on);

/// Starts or stops job control to match the monitor option.
void apply_monitor_option(Context& context);

/// As in dash, a set-id shell gives up its privileges unless -p is on. False, after a report, if
/// it cannot.
bool apply_privileged_option(Context& context);

}  // namespace spry::builtins
