#include "shell/interactive/keyboard.hpp"

#include <fcntl.h>
#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include <cerrno>

#include "sys/error.hpp"
#include "sys/signals.hpp"

namespace spry::interactive {
namespace {

namespace signals = state::signals;

constexpr signals::Set wakers = signals::bit(SIGCHLD) | signals::bit(SIGWINCH);

/// Empty unless the prompt has ended without input.
std::optional<Entry::Kind> await_unedited(io::Table& io, Keyboard& keyboard,
                                          std::string_view prompt) {
  for (;;) {
    switch (keyboard.await(io.kernel_descriptor(STDIN_FILENO))) {
      case Keyboard::Event::input: return std::nullopt;
      case Keyboard::Event::interrupt: return Entry::Kind::interrupt;
      case Keyboard::Event::signal: break;
      case Keyboard::Event::news:
        io.write(STDERR_FILENO, concatenate({"\n", keyboard.news(), prompt}));
        break;
      case Keyboard::Event::trap:
        if (const auto ending = keyboard.run_traps()) return ending;
        break;
    }
  }
}

}  // namespace

Keyboard::Keyboard(exec::Shell& shell) : shell_(shell) { signals::survive(wakers); }

Keyboard::~Keyboard() {
  signals::stop_surviving(wakers);
  for (const int signal : {SIGCHLD, SIGWINCH}) {
    if (shell_.state.traps.action(signal) == nullptr) signals::take(signal);
  }
}

Keyboard::Event Keyboard::await(int descriptor) {
  state::State& state = shell_.state;
  const sys::BlockedSignals blocked(sys::all_signals);
  if ((signals::pending() & signals::bit(SIGINT)) != 0) return Event::interrupt;
  if (signals::pending_with_action() != 0) return Event::trap;
  state.jobs.reap();
  if (state.options.has(state::Option::notify) && state.controls_jobs) {
    news_ = state.jobs.take_news();
    if (!news_.empty()) return Event::news;
  }
  if (descriptor < 0) return Event::input;
  pollfd wanted{descriptor, POLLIN, 0};
  const sys::SignalSet awake = blocked.before();
  const int result = sys::raw_call(SYS_ppoll, &wanted, 1, nullptr, &awake, sizeof awake);
  return result == -EINTR ? Event::signal : Event::input;
}

std::optional<Entry::Kind> Keyboard::run_traps() {
  const state::Flow flow = shell_.traps.run_pending();
  if (flow == state::Flow::exit) return Entry::Kind::exit;
  return flow == state::Flow::interrupt ? std::optional(Entry::Kind::interrupt) : std::nullopt;
}

sys::Descriptor open_without_blocking(int terminal) {
  if (tcgetsid(terminal) != getsid(0)) return {};
  sys::Descriptor again(open("/dev/tty", O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  return again ? state::make_private(std::move(again)) : sys::Descriptor();
}

Entry read_unedited(io::Table& io, Keyboard& keyboard, std::string_view prompt) {
  io.write(STDERR_FILENO, prompt);
  for (std::string text;;) {
    if (const auto ending = await_unedited(io, keyboard, prompt)) return {*ending, {}};
    const io::Table::Line line = io.read_line(STDIN_FILENO, '\n');
    text += line.text;
    if (line.error == EINTR || line.error == EAGAIN) continue;
    if (line.error != 0 && line.error != EBADF) {
      return {Entry::Kind::error, std::string(sys::error_text(line.error))};
    }
    if (text.empty() && !line.is_delimited) return {Entry::Kind::end, {}};
    return {Entry::Kind::line, text + '\n'};
  }
}

}  // namespace spry::interactive
