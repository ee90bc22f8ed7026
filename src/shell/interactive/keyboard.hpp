#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "shell/exec/shell.hpp"

namespace spry::interactive {

/// What came of a prompt.
struct Entry {
  enum class Kind : std::uint8_t {
    line,
    edit,  // The text is to go to a text editor first.
    end,
    interrupt,
    exit,  // A trap has asked for it.
    error,
  };

  Kind kind = Kind::line;
  std::string text;  // Whole lines, or the error's description.
};

/// Waits for typing, and meanwhile for the other things that a prompt answers to.
/// Make one for each line.
class Keyboard {
 public:
  enum class Event : std::uint8_t {
    input,      // Or its end, or an error: a read will tell.
    interrupt,  // SIGINT, which is left pending.
    news,       // Under `set -b`, a job has stopped or ended.
    trap,       // A signal has come that `run_traps` should act on.
    signal,     // Some other, such as the one for a new window size.
  };

  explicit Keyboard(exec::Shell& shell);
  Keyboard(const Keyboard&) = delete;
  Keyboard& operator=(const Keyboard&) = delete;
  ~Keyboard();

  /// A descriptor of -1 always has input.
  Event await(int descriptor);

  /// The lines to show for Event::news.
  const std::string& news() const { return news_; }

  /// Empty unless a trap ends the prompt.
  std::optional<Entry::Kind> run_traps();

 private:
  exec::Shell& shell_;
  std::string news_;
};

/// Reads a line from standard input as it comes, and nothing past it.
Entry read_unedited(io::Table& io, Keyboard& keyboard, std::string_view prompt);

/// `terminal` again, for reads that never block: an interrupt drops the input that was awaited, and
/// may come just before the read. None unless it is the controlling one, which alone sends those.
sys::Descriptor open_without_blocking(int terminal);

}  // namespace spry::interactive
