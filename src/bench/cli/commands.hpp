#pragma once

#include <string_view>

#include "bench/cli/options.hpp"
#include "bench/report/outputs.hpp"

namespace spry::bench {

constexpr int status_slower = 1;
constexpr int status_error = 2;

// Each returns the exit status, or throws Failure.

int list_command(Arguments arguments);
int run_command(Arguments arguments);
int compare_command(Arguments arguments);
int stat_command(Arguments arguments);

/// Writes a line to standard error, after the program's name.
void complain(std::string_view message);

OutputPaths output_paths(const CommonOptions& options);

/// How the text for people looks.
enum class Look { automatic, plain, coloured, none };

/// Writes what `run` or `compare` measured, which may be only a part or nothing, and then throws
/// `error` if there is one.
void publish(Report& report, Outputs& outputs, const std::string& error,
             Look look = Look::automatic);

}  // namespace spry::bench
