#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "shell/builtins/builtin.hpp"

namespace spry::builtins {

/// A kind of name, in the order in which `compgen` gives them. Each is a bit of
/// CompletionRule::actions.
enum class Action : std::uint8_t {
  alias,
  arrayvar,
  binding,
  builtin,
  disabled,
  enabled,
  exported,
  function,
  helptopic,
  hostname,
  job,
  keyword,
  running,
  setopt,
  shopt,
  signal,
  stopped,
  variable,
  command,
  file,
  user,
  group,
  service,
  directory,
};

struct ActionName {
  Action action;
  char letter;  // 0 if only -A names it.
  std::string_view name;
};

/// In the order in which `complete` lists them.
std::span<const ActionName> action_names();

constexpr std::uint32_t action_bit(Action action) { return 1U << static_cast<unsigned>(action); }

/// By their bits in CompletionRule::options.
constexpr std::string_view completion_option_names[] = {
    "bashdefault", "default", "dirnames", "filenames", "noquote", "nosort", "nospace", "plusdirs"};

/// 0 if there is no such option.
std::uint32_t completion_option_bit(std::string_view name);

struct CompletionRequest {
  bool has(char flag) const { return flags.find(flag) != std::string::npos; }

  state::CompletionRule rule;
  bool has_rule = false;
  std::string flags;  // Those of -p, -r, -D, -E and -I.
  Arguments operands;
};

/// Reads the options that `complete` and `compgen` share, and `flags`. Empty after a report.
std::optional<CompletionRequest> read_completion_request(Context& context, Arguments arguments,
                                                         std::string_view flags);

}  // namespace spry::builtins
