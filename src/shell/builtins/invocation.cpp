#include "shell/builtins/invocation.hpp"

#include <algorithm>

#include "shell/builtins/option_parser.hpp"
#include "shell/builtins/support.hpp"

namespace spry::builtins {

namespace {

using state::Option;

/// Of bash's options that are words, those that need no more than this. False for any other.
bool apply_long_flag(Context& context, std::string_view word, Invocation& invocation) {
  if (word == "--norc") return invocation.skips_rc_file = true;
  if (word == "--noprofile") return invocation.skips_profiles = true;
  if (word == "--login") return invocation.is_login = true;
  if (word == "--posix" || word == "--verbose") {
    set_option(context.state, word == "--posix" ? Option::posix : Option::verbose, true);
    return true;
  }
  if (word == "--version") {
    print(context,
          {"GNU bash, version 5.2.15(1)-release, as spry " SPRY_VERSION " speaks its dialect\n"});
    return invocation.has_answered = true;
  }
  return word == "--noediting" || word == "--debug";
}

/// Takes them off the front of the operands. False after a report.
bool apply_long_options(Context& context, Invocation& invocation) {
  Arguments& words = invocation.operands;
  for (; !words.empty() && words[0].size() > 2 && words[0].starts_with('-');
       words = words.subspan(1)) {
    const bool has_one_dash = words[0][1] != '-';
    const std::string word = concatenate({has_one_dash ? "-" : "", words[0]});
    if (apply_long_flag(context, word, invocation)) continue;
    const bool names_file = word == "--rcfile" || word == "--init-file";
    if (has_one_dash && !names_file) break;
    if (!names_file || words.size() < 2) {
      io::report(context.state, context.io,
                 {word, names_file               ? ": option requires an argument"
                        : word == "--restricted" ? ": restricted mode is not supported"
                                                 : ": invalid option"});
      return false;
    }
    words = words.subspan(1);
    invocation.rc_file = words[0];
  }
  return true;
}

template <typename Visitor>
void for_each_listed(state::State& state, std::string_view variable, Visitor visit) {
  const char* text = state.variables.exported_text(variable);
  for (std::string_view list = text != nullptr ? text : ""; !list.empty();) {
    const std::string_view name = list.substr(0, list.find(':'));
    list.remove_prefix(std::min(name.size() + 1, list.size()));
    visit(name);
  }
}

void import_options(state::State& state) {
  if (state.variables.get("POSIXLY_CORRECT")) set_option(state, Option::posix, true);
  if (!state.variables.trusts_environment || state.options.has(Option::privileged)) return;
  for_each_listed(state, "SHELLOPTS", [&](std::string_view name) {
    if (const state::OptionName* entry = find_option(state, name))
      set_option(state, entry->option, true);
  });
  for_each_listed(state, "BASHOPTS", [&](std::string_view name) { set_shopt(state, name, true); });
}

}  // namespace

std::optional<Invocation> parse_invocation(Context& context, Arguments words) {
  const OutputScope scope(context);
  const bool takes_long_options = context.state.rules->takes_long_options;
  OptionParser parser(context, words, true);
  if (takes_long_options && !apply_long_options(context, parser.result)) return std::nullopt;
  if (!parser.parse()) return std::nullopt;
  if (takes_long_options) import_options(context.state);
  if (!context.out.empty()) flush(context);
  return parser.result;
}

}  // namespace spry::builtins
