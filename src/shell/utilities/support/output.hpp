#pragma once

#include <initializer_list>
#include <string_view>

#include "shell/utilities/host.hpp"
#include "sys/error.hpp"

namespace spry::utilities {

using sys::error_text;

/// Writes "PROGRAM: PIECES: ERROR TEXT" to standard error. An `error` of 0 has no text.
/// GNU programs name themselves as they were called, so `program` is the first argument.
void report(Host& host, std::string_view program, std::initializer_list<std::string_view> pieces,
            int error);

/// Writes the whole of a utility's output, and gives its outcome: `status`, or `failure_status`
/// after "PROGRAM: write error: ...". Declines if standard output is closed.
Outcome print(Host& host, Arguments arguments, std::string_view text, int status = 0,
              int failure_status = 1);

bool is_closed(Host& host, int descriptor);
bool is_terminal(Host& host, int descriptor);

}  // namespace spry::utilities
