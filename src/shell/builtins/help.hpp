#pragma once

#include <string_view>
#include <vector>

#include "shell/builtins/builtin.hpp"

/// What bash's built-ins say about themselves. Those that return int give the status for misuse.
namespace spry::builtins {

/// Writes the running built-in's line of usage to standard error.
[[gnu::cold]] int show_usage_line(Context& context);

/// Complains, and adds that line.
[[gnu::cold]] int fail_with_usage(Context& context, io::Pieces pieces);

/// Prints the running built-in's help.
[[gnu::cold]] int show_help(Context& context);

/// For a letter of `word` that is no option, unless the word is `--help`.
[[gnu::cold]] int refuse_option(Context& context, std::string_view word, std::string_view option);

inline bool asks_for_help(Arguments arguments) {
  return arguments.size() > 1 && arguments[1] == "--help";
}

std::vector<std::string_view> help_topics();

}  // namespace spry::builtins
