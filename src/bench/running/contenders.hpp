#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bench/results/report.hpp"
#include "bench/running/command_line.hpp"
#include "bench/running/launcher.hpp"
#include "bench/running/streams.hpp"
#include "bench/running/sweeps.hpp"

namespace spry::bench {

/// The commands to compare, as they were typed.
struct Lineup {
  std::vector<std::string> commands{};
  /// In order, of the commands or of the contenders.
  std::vector<std::string> names{};
  /// Like `conclude` and `outputs`: none, or one for all, for each command or for each contender.
  std::vector<std::string> prepare{};
  /// NAME=VALUE for all, or N:NAME=VALUE for the Nth command.
  std::vector<std::string> environment{};
  /// NAME=A,B,C
  std::vector<std::string> parameter_lists{};
  /// NAME=FIRST:LAST[:STEP]
  std::vector<std::string> parameter_scans{};
  /// A command line, "default" or "none". Empty for /bin/sh if a command needs it.
  std::string shell{};
  std::vector<std::string> conclude{};
  std::vector<std::string> outputs{};
  /// Further parameters, which no command need use.
  std::vector<Sweep> sweeps{};
  /// Each of these is empty for none. All are compared with a reference, which has no parameters.
  std::string setup{}, cleanup{}, input{}, reference{}, reference_name{};
};

/// One command, with one choice of parameters, ready to run.
struct Contender {
  /// So far without samples. No two have the same name.
  Result result;
  Invocation invocation;
  std::optional<Invocation> prepare;
  /// The contender that this one is compared with, which may be itself.
  std::size_t baseline = 0;
  std::optional<Invocation> conclude{}, setup{}, cleanup{};
  Streams streams{};
  bool uses_shell = false;
};

/// Several commands are compared with the first for each choice of parameters; a single command is
/// compared with itself under the first choice. Throws Failure.
std::vector<Contender> make_contenders(const Lineup& lineup);

/// Finds the path of a program, so that the search is not timed. An invocation's path is empty
/// until then. Throws Failure.
void locate(Invocation& invocation);

/// Sets HYPERFINE_ITERATION for a command that names it.
void number_run(Invocation& invocation, std::string_view number);

}  // namespace spry::bench
