#include "shell/builtins/terminal_modes.hpp"

#include "shell/state/signals.hpp"

namespace spry::builtins {

TerminalModes::TerminalModes(int terminal, bool is_silent, bool takes_each_key)
    : terminal_(terminal), caught_fatal_signals_(state::signals::catch_fatal(true)) {
  if (tcgetattr(terminal, &before_) != 0) return;
  termios modes = before_;
  if (is_silent) modes.c_lflag &= ~tcflag_t{ECHO | ECHOK | ECHONL};
  if (takes_each_key) {
    modes.c_lflag &= ~tcflag_t{ICANON};
    modes.c_iflag |= ICRNL;
    modes.c_cc[VMIN] = 1;
    modes.c_cc[VTIME] = 0;
  }
  is_changed_ = tcsetattr(terminal, TCSADRAIN, &modes) == 0;
}

TerminalModes::~TerminalModes() {
  if (is_changed_) tcsetattr(terminal_, TCSADRAIN, &before_);
  if (caught_fatal_signals_) return;
  const state::signals::Blocked blocked;
  if (const int signal = state::signals::pending_fatal()) state::signals::die_by(signal);
  state::signals::catch_fatal(false);
}

}  // namespace spry::builtins
