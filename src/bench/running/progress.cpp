#include "bench/running/progress.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "bench/support/file.hpp"

namespace spry::bench {
namespace {

void replace_line(std::string_view text) {
  // A terminal that has gone away must not end the run.
  static_cast<void>(std::fputs(fmt::format("\r{}\x1B[K", text).c_str(), stderr));
}

}  // namespace

std::size_t terminal_width(int fd) {
  winsize size{};
  return ioctl(fd, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

Progress::Progress(bool is_wanted)
    : visible_(is_wanted && isatty(STDERR_FILENO) != 0 && environment_or("TERM", "") != "dumb") {}

Progress::~Progress() {
  if (visible_) replace_line("");
}

void Progress::restart() {
  clock_ = Stopwatch();
  next_drawing_ = 0;
}

void Progress::show(double fraction_done, std::string_view activity) {
  constexpr std::size_t bar_width = 24;
  constexpr double pause = 0.1;
  const double elapsed = clock_.seconds();
  if (!visible_ || elapsed < next_drawing_) return;
  next_drawing_ = elapsed + pause;
  const double done = std::clamp(fraction_done, 0.0, 1.0);
  const std::string filled(static_cast<std::size_t>(done * bar_width), '#');
  std::string line = fmt::format("[{:-<{}}] {:3.0f}%", filled, bar_width, 100 * done);
  if (done > 0) line += fmt::format("  {:.0f} s left", std::ceil(elapsed * (1 - done) / done));
  line += fmt::format("  {}", activity);
  const std::size_t width = terminal_width(STDERR_FILENO);
  replace_line(width > 0 ? line.substr(0, width - 1) : line);
}

}  // namespace spry::bench
