#pragma once

#include <string_view>

#include "shell/exec/shell.hpp"

namespace spry::exec {

/// What only the program around a new shell can do for it.
class Surroundings {
 public:
  /// Called once the options are known, before any command runs. False, after a report, if the
  /// shell cannot go on. `profile` is the operand of --profile, or null.
  virtual bool settle(bool prompts, const char* profile) = 0;

  virtual void become_interactive() = 0;
  virtual Flow run_prompt() = 0;

 protected:
  ~Surroundings() = default;
};

/// Whether a shell that is started under this name speaks bash's dialect.
bool names_bash(std::string_view own_name);

/// A shell's whole life but its EXIT trap. The state holds the inherited variables and nothing
/// else. `argv` starts with the shell's own name, and outlives the shell.
void run_shell(Shell& shell, Arguments argv, Surroundings& surroundings);

/// Whether this process was started in place of the system's shell for a `#!` line.
bool is_adopted_interpreter();

}  // namespace spry::exec
