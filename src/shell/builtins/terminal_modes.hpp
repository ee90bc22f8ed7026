#pragma once

#include <termios.h>

namespace spry::builtins {

/// Changes how a terminal gives input, and changes it back even if a signal ends the shell.
/// The subshells must have processes: the parent of a detach would undo it too early.
class TerminalModes {
 public:
  TerminalModes(int terminal, bool is_silent, bool takes_each_key);
  TerminalModes(const TerminalModes&) = delete;
  TerminalModes& operator=(const TerminalModes&) = delete;
  ~TerminalModes();

 private:
  int terminal_;
  bool caught_fatal_signals_;
  bool is_changed_ = false;
  termios before_{};
};

}  // namespace spry::builtins
