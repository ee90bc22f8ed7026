#pragma once

#include <string_view>

#include "shell/utilities/host.hpp"

// Scripts often name a file that does not exist, and silence or expect the complaint.
namespace spry::utilities {

/// Whether the utility's `descriptor` is /dev/null.
bool goes_to_null(Host& host, int descriptor);

/// Whether a message of ours about `path` would read as the real program's does: it is discarded,
/// or it is in English and every release quotes the name alike.
bool can_complain_of(Host& host, std::string_view path);

/// Whether any use of `path` by the real program would give ENOENT. It is followed by a NUL.
bool is_surely_missing(int directory, std::string_view path);

/// Whether both hold for an operand other than "-", so that the utility may report ENOENT itself.
bool may_report_missing(Host& host, std::string_view operand);

}  // namespace spry::utilities
