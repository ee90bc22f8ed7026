// set and shift, and the shell's own options.

#include <unistd.h>

#include <cerrno>

#include "shell/builtins/all.hpp"
#include "shell/builtins/bash_features.hpp"
#include "shell/builtins/invocation.hpp"
#include "shell/builtins/support.hpp"
#include "sys/error.hpp"

namespace spry::builtins {
namespace {

using state::Option;
using state::OptionName;

void list_options(Context& context, bool as_commands) {
  if (!as_commands) print(context, {"Current option settings\n"});
  for (const OptionName& entry : state::option_names(context.state.rules->dialect)) {
    const bool on = context.state.options.has(entry.option);
    if (as_commands) {
      print(context, {on ? "set -o " : "set +o ", entry.name, "\n"});
    } else {
      print_padded(context, entry.name, 16);
      print(context, {on ? "on\n" : "off\n"});
    }
  }
}

void list_variables(Context& context) {
  for (const state::Variable* variable : context.state.variables.sorted()) {
    if (!variable->value().is_set()) continue;
    print(context, {variable->name, "=", shell_quoted(variable->value().text()), "\n"});
  }
}

/// Reads options for `set` or for the shell itself. They take effect only if all are right.
class OptionParser {
 public:
  OptionParser(Context& context, Arguments words, bool is_invocation)
      : context_(context), options_(context.state.options), is_invocation_(is_invocation) {
    result.operands = words;
  }

  bool parse() {
    while (!result.operands.empty() && is_option(result.operands[0])) {
      const std::string_view word = take_word();
      saw_double_dash = word == "--";
      if (word == "-" && !is_invocation_) {
        options_.set(Option::xtrace, false);
        options_.set(Option::verbose, false);
      }
      if (word == "-" || saw_double_dash) break;
      if (word.starts_with("--")) return reject({word}, word);
      if (!apply_letters(word.substr(1), word[0] == '-')) return false;
    }
    context_.state.options = options_;
    return true;
  }

  Invocation result;
  bool saw_double_dash = false;

 private:
  static bool is_option(std::string_view word) {
    return word.starts_with('-') || word.starts_with('+');
  }

  std::string_view take_word() {
    return std::exchange(result.operands, result.operands.subspan(1))[0];
  }

  const OptionName* find_named(std::string_view name) const {
    for (const OptionName& entry : state::option_names(context_.state.rules->dialect)) {
      if (entry.name == name) return &entry;
    }
    return nullptr;
  }

  /// What follows an `o` is its argument only if it is a name: `-oe pipefail` works too.
  bool apply_letters(std::string_view letters, bool on) {
    for (; !letters.empty(); letters.remove_prefix(1)) {
      const OptionName* attached = letters[0] == 'o' ? find_named(letters.substr(1)) : nullptr;
      if (attached != nullptr) return apply(attached->option, on);
      if (!apply_letter(letters[0], on)) return false;
    }
    return true;
  }

  bool apply_letter(char letter, bool on) {
    if (letter == 'o') return apply_name(on);
    if (is_invocation_ && (letter == 'c' || letter == 'l')) {
      (letter == 'c' ? result.has_command : result.is_login) = true;
      return true;
    }
    for (const OptionName& entry : state::option_names(context_.state.rules->dialect)) {
      if (entry.letter == letter) return apply(entry.option, on);
    }
    return reject({on ? "-" : "+", {&letter, 1}}, std::string{'-', letter});
  }

  bool apply_name(bool on) {
    if (result.operands.empty()) {
      context_.state.options = options_;
      list_options(context_, !on);
      return true;
    }
    const std::string_view name = take_word();
    if (const OptionName* entry = find_named(name)) return apply(entry->option, on);
    return reject({on ? "-o " : "+o ", name}, name);
  }

  bool apply(Option option, bool on) {
    if (on && option == Option::vi) options_.set(Option::emacs, false);
    if (on && option == Option::emacs) options_.set(Option::vi, false);
    result.monitor_was_given |= option == Option::monitor;
    options_.set(option, on);
    return true;
  }

  bool reject(io::Pieces as_given, std::string_view option) {
    io::report(context_.state, context_.io,
               {is_invocation_ ? "" : "set: ", "Illegal option ", concatenate(as_given),
                bash_note("set", option)});
    return false;
  }

  Context& context_;
  state::Options options_;
  bool is_invocation_;
};

}  // namespace

std::optional<Invocation> parse_invocation(Context& context, Arguments words) {
  const OutputScope scope(context);
  OptionParser parser(context, words, true);
  if (!parser.parse()) return std::nullopt;
  if (!context.out.empty()) flush(context);
  return parser.result;
}

void apply_monitor_option(Context& context) {
  state::State& state = context.state;
  const bool wanted = state.options.has(Option::monitor);
  if (wanted == state.controls_jobs) return;
  context.evaluator.detach("set -m");
  state.controls_jobs = wanted;
  if (wanted) {
    state.jobs.start_control(state.options.has(Option::interactive) && state.subshell_depth() == 0);
  } else {
    state.jobs.stop_control();
  }
}

bool apply_privileged_option(Context& context) {
  const state::State& state = context.state;
  if (state.variables.trusts_environment || state.options.has(Option::privileged)) return true;
  if (getegid() == getgid() && geteuid() == getuid()) return true;
  context.evaluator.detach("set +p");
  if (setregid(getgid(), getgid()) == 0 && setreuid(getuid(), getuid()) == 0) return true;
  io::report(state, context.io, {"cannot drop privileges: ", sys::error_text(errno)});
  return false;
}

Result run_set(Context& context, Arguments arguments) {
  if (arguments.size() == 1) {
    list_variables(context);
    return 0;
  }
  Arguments operands = arguments.subspan(2);
  if (!same_text(arguments[1], "--")) {
    OptionParser parser(context, arguments.subspan(1), false);
    if (!parser.parse() || !apply_privileged_option(context)) return special_error();
    if (parser.result.monitor_was_given) apply_monitor_option(context);
    operands = parser.result.operands;
    if (operands.empty() && !parser.saw_double_dash) return 0;
  }
  context.state.parameters = state::Parameters::copy_of(operands);
  return 0;
}

Result run_shift(Context& context, Arguments arguments) {
  const Arguments operands = operands_of(arguments);
  const auto count = operands.empty() ? 1 : parse_count(context, operands[0]);
  if (!count) return special_error();
  state::Parameters& parameters = context.state.parameters;
  if (static_cast<std::size_t>(*count) > parameters.items().size()) {
    return fail_special(context, {"can't shift that many"});
  }
  parameters.shift(static_cast<std::size_t>(*count));
  return 0;
}

}  // namespace spry::builtins
