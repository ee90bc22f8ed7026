#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace spry::bench {

/// NAME=VALUE
bool is_assignment(std::string_view word);

/// Splits a command at blanks, with a shell's quoting. All else is taken as it stands.
std::vector<std::string> split_quoted(std::string_view command);

/// The same, but it throws Failure at anything that only a shell could carry out.
std::vector<std::string> split_words(std::string_view command);

/// Whether running its words directly would time something else than a shell would run.
bool needs_shell(std::string_view command);

}  // namespace spry::bench
