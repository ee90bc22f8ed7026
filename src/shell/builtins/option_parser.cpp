#include "shell/builtins/option_parser.hpp"

#include <algorithm>

#include "shell/builtins/all.hpp"
#include "shell/builtins/bash_features.hpp"
#include "shell/builtins/help.hpp"
#include "shell/builtins/support.hpp"

namespace spry::builtins {

using state::Option;
using state::OptionName;

namespace {

void list_options(Context& context, bool as_commands) {
  const bool has_title = !context.state.rules->bash_messages;
  if (!as_commands && has_title) print(context, {"Current option settings\n"});
  for (const OptionName& entry : state::option_names(context.state.rules->dialect)) {
    const bool on = context.state.options.has(entry.option);
    if (as_commands) {
      print(context, {on ? "set -o " : "set +o ", entry.name, "\n"});
    } else {
      print_padded(context, entry.name, 15);
      print(context, {has_title ? " " : "\t", on ? "on\n" : "off\n"});
    }
  }
}

}  // namespace

const OptionName* find_option(const state::State& state, std::string_view name) {
  const auto names = state::option_names(state.rules->dialect);
  const auto found = std::ranges::find(names, name, &OptionName::name);
  return found != names.end() ? &*found : nullptr;
}

void set_option(state::State& state, Option option, bool on) {
  if (on && option == Option::vi) state.options.set(Option::emacs, false);
  if (on && option == Option::emacs) state.options.set(Option::vi, false);
  if (option == Option::posix && on != state.options.has(option)) {
    state.options.set(state::Shopt::expand_aliases, on || state.options.has(Option::interactive));
    state.options.set(state::Shopt::shift_verbose, on);
    if (on) state.options.set(state::Shopt::inherit_errexit, true);
  }
  if (option == Option::posix) {
    state::Variable& variable = state.variables["POSIXLY_CORRECT"];
    if (on != variable.is_set())
      on ? state.variables.assign(variable, std::string_view("y"))
         : state.variables.unset(variable);
  }
  if (option == Option::ignoreeof && state.rules->has_special_variables) {
    state::Variable& variable = state.variables["IGNOREEOF"];
    on ? state.variables.assign(variable, std::int64_t{10}) : state.variables.unset(variable);
  }
  state.options.set(option, on);
  state.follow_posix_option();
}

bool OptionParser::parse() {
  const state::Options before = state_.options;
  if (parse_words()) return true;
  state_.options = before;
  state_.follow_posix_option();
  return false;
}

bool OptionParser::parse_words() {
  while (!result.operands.empty() &&
         (result.operands[0].starts_with('-') || result.operands[0].starts_with('+'))) {
    const std::string_view word = take_word();
    saw_double_dash = word == "--";
    if (word == "-" && !is_invocation_) {
      state_.options.set(Option::xtrace, false);
      state_.options.set(Option::verbose, false);
    }
    if (word == "-" || saw_double_dash) break;
    if (word.starts_with("--")) return reject({word}, word);
    if (!apply_letters(word.substr(1), word[0] == '-')) return false;
  }
  return true;
}

std::string_view OptionParser::take_word() {
  return std::exchange(result.operands, result.operands.subspan(1))[0];
}

/// What follows an `o` is its argument only if it is a name: `-oe pipefail` works too.
bool OptionParser::apply_letters(std::string_view letters, bool on) {
  for (; !letters.empty(); letters.remove_prefix(1)) {
    const OptionName* attached =
        letters[0] == 'o' ? find_option(state_, letters.substr(1)) : nullptr;
    if (attached != nullptr) return apply(attached->option, on);
    if (!apply_letter(letters[0], on)) return false;
  }
  return true;
}

bool OptionParser::apply_letter(char letter, bool on) {
  if (letter == 'o') return apply_name(on);
  if (is_invocation_) {
    if (letter == 'c') return result.has_command = true;
    if (letter == 'l') return result.is_login = true;
    if (letter == 'i') return apply(Option::interactive, on);
    if (letter == 's') return apply(Option::standard_input, on);
    if (letter == 'O' && state_.rules->takes_long_options) return apply_shopt(on);
  }
  for (const OptionName& entry : state::option_names(state_.rules->dialect)) {
    if (entry.letter == letter) return apply(entry.option, on);
  }
  if (letter == 'r' && state_.rules->takes_long_options) {
    if (on) io::report(state_, context_.io, {"-r: restricted mode is not supported"});
    return !on;
  }
  return reject({on ? "-" : "+", {&letter, 1}}, std::string{'-', letter});
}

bool OptionParser::apply_name(bool on) {
  if (result.operands.empty() ||
      (state_.rules->takes_long_options && result.operands[0].starts_with('-'))) {
    list_options(context_, !on);
    return true;
  }
  const std::string_view name = take_word();
  if (const OptionName* entry = find_option(state_, name)) return apply(entry->option, on);
  return reject({on ? "-o " : "+o ", name}, name);
}

bool OptionParser::apply_shopt(bool on) {
  if (result.operands.empty()) {
    constexpr std::string_view listing[] = {"shopt", "-p"};
    return run_shopt(context_, Arguments(listing, on ? 1 : 2)).status == 0;
  }
  const std::string_view name = take_word();
  if (set_shopt(state_, name, on)) return true;
  io::report(state_, context_.io, {name, ": invalid shell option name"});
  return false;
}

bool OptionParser::apply(Option option, bool on) {
  if (on && option == Option::histexpand)
    io::report(state_, context_.io, {"history expansion is not supported, so `!' stays text"});
  result.monitor_was_given |= option == Option::monitor;
  set_option(state_, option, on);
  return true;
}

bool OptionParser::reject(io::Pieces as_given, std::string_view option) {
  const char* who = is_invocation_ ? "" : "set: ";
  if (!state_.rules->bash_messages) {
    io::report(state_, context_.io,
               {who, "Illegal option ", concatenate(as_given), bash_note("set", option)});
  } else if (!is_invocation_ && option.starts_with('-')) {
    refuse_option(context_, option, option.substr(0, 2));
  } else {
    io::report(
        state_, context_.io,
        {who, option, option.starts_with('-') ? ": invalid option" : ": invalid option name"});
  }
  return false;
}

}  // namespace spry::builtins
