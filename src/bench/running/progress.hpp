#pragma once

#include <cstddef>
#include <string_view>

#include "bench/results/sample.hpp"

namespace spry::bench {

/// The columns of the terminal that `fd` leads to; 0 if it is none or does not say.
std::size_t terminal_width(int fd);

/// A bar with the time left, on standard error if that is a terminal. It erases itself.
class Progress {
 public:
  Progress() : Progress(true) {}
  explicit Progress(bool is_wanted);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// Reckons the time left from now on.
  void restart();

  /// Draws at most ten times a second.
  void show(double fraction_done, std::string_view activity);

 private:
  bool visible_;
  Stopwatch clock_;
  double next_drawing_ = 0;
};

}  // namespace spry::bench
