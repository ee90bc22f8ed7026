#pragma once

#include <optional>

#include "shell/exec/parts.hpp"
#include "shell/exec/shell_calls.hpp"

namespace spry::exec {

struct Shell;

/// Runs a command that would start this same shell as a level in this process.
class NestedShells {
 public:
  /// It is given the whole shell, since that is what it runs.
  explicit NestedShells(Shell& shell);

  /// The call, if the command is one that Spry should run, in this process or another.
  /// One that `is_renamed` is recognised even with the shortcut off, to keep its dialect.
  std::optional<ShellCall> recognize(Arguments arguments, const state::Location& location,
                                     bool is_renamed);

  /// Empty, with nothing done, if it needs a new process. If it `replaces` the running subshell,
  /// that becomes the new shell, and gets Flow::exit.
  std::optional<Flow> run(const ShellCall& call, bool replaces, const syntax::Node* command);

  /// Whether its arguments or its script mention PPID, which only a real process can answer for.
  bool may_ask_for_parent(const ShellCall& call) const;

  ShellCall renamed(const ShellCall& call, std::string_view own_name) {
    return finder_.renamed(call, own_name);
  }

  const std::string& own_path() { return finder_.own_path(); }

 private:
  const char* obstacle_to(const ShellCall& call, bool replaces);
  void live(const ShellCall& call);

  Shell& shell_;
  ShellFinder finder_;
  int depth_ = 0;
};

}  // namespace spry::exec
