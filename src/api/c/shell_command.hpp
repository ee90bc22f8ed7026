#pragma once

#include <sys/wait.h>

#include "api/c/plain_command.hpp"
#include "api/core/environment.hpp"
#include "spawn/plan.hpp"
#include "sys/wait_status.hpp"

namespace spry::api {

inline constexpr const char* system_shell = "/bin/sh";

/// The status that POSIX gives a command whose shell could not be run.
inline constexpr int no_shell_status = sys::status_of_exit(127);

const char* chosen_shell();

/// Under `spry --with` even a plain command goes to the shell, since it may be a script to adopt.
bool shell_adopts_scripts();

/// Runs a command line, without a shell if it needs none. `setup` gives all but the program.
/// `attempt` carries out a plan and returns its Failure. `plain` must be unused.
template <class Attempt>
spawn::Failure attempt_command(const char* command, const spawn::Plan& setup, PlainCommand& plain,
                               Attempt attempt) {
  spawn::Plan plan = setup;
  if (!shell_adopts_scripts() && plain.prepare(command, plan) && !attempt(plan)) return {};

  const char* const argv[] = {"sh", "-c", "--", command, nullptr};
  plan = setup;
  plan.path = chosen_shell();
  plan.argv = const_cast<char* const*>(argv);
  plan.envp = current_environment();
  return attempt(plan);
}

}  // namespace spry::api
