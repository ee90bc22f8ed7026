#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "base/buffer.hpp"
#include "shell/utilities/host.hpp"

namespace spry::utilities {

using Strings = std::vector<std::string>;

/// A copy of all that the utility has in its environment.
Strings environment_of(Host& host);

/// Starts one program, any number of times, as execvp would.
class Launcher {
 public:
  /// The most that findutils put in one command, counting a NUL for each word.
  static constexpr std::size_t longest_command = std::size_t{128} * 1024;

  struct Manner {
    bool reads_nothing = false;
    bool replaces = false;
    bool quotes_name = true;  // In the message that it cannot be started.
  };

  /// `utility` is the caller's name, for messages.
  Launcher(Host& host, std::string_view utility, Strings environment, Manner manner);

  /// Returns null if the program looks sure to start, or the reason to decline.
  [[nodiscard]] const char* prepare(std::string_view name);

  /// Within Host::commit. Gives a wait status.
  int run(Arguments arguments);

  /// Whether the last `run` could not start it after all. The status is then 126 or 127.
  bool has_failed() const { return has_failed_; }

 private:
  bool search(std::string_view name);

  Host& host_;
  std::string_view utility_;
  Strings environment_;
  std::vector<char*> entries_;
  const char* search_path_ = nullptr;
  Buffer path_;
  Manner manner_;
  bool has_failed_ = false;
};

/// The bytes that `words` take in a command.
std::size_t command_size(Arguments words);

/// `text`, with `replacement` in place of each `marker`, which is not empty.
std::string with_replaced(std::string_view text, std::string_view marker,
                          std::string_view replacement);

}  // namespace spry::utilities
