#pragma once

#include <optional>
#include <string>
#include <string_view>

/// Signals as glibc names and describes them, whichever libc is in use.
namespace spry::state::signals {

/// Without "SIG". The number, for one that has no name.
std::string name_of(int signal);

/// The same, but with the one name that only bash knows.
std::string bash_name_of(int signal);

/// Such as "Segmentation fault".
std::string description_of(int signal);

/// Reads a number from 0 to `highest`, or a name in either case.
std::optional<int> parse(std::string_view text);

/// Also reads EXIT, and what bash calls a signal without a name: SIGJUNK(32).
std::optional<int> parse_as_bash(std::string_view text);

}  // namespace spry::state::signals
