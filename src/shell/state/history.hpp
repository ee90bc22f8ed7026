#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace spry::state {

class State;

/// The commands entered at the prompt, numbered from 1, and their file.
///
/// The file has one line for each line of a command, and a tab before all but the first. It is
/// only ever added to, a whole command in one write, so any number of shells can share it.
class History {
 public:
  explicit History(State& state) : state_(state) {}

  /// Reads the newest HISTSIZE commands of HISTFILE. Returns 0 or an errno value: EILSEQ for
  /// UTF-16.
  int load();

  /// Notes the command that is about to run. Returns 0, or why it could not be saved.
  int add(std::string_view command);

  /// Says that the newest command has ended.
  void finish() { newest_is_running_ = false; }

  /// Forgets the running command, as `fc` does before it adds those that take its place.
  void drop_running();

  /// Empty if commands are not saved.
  std::string file_name() const;

  /// The oldest that can be reached; above `last()` if there is none.
  std::int64_t first() const;
  std::int64_t last() const { return dropped_ + static_cast<std::int64_t>(commands_.size()); }

  /// The newest, leaving out the one that is running.
  std::int64_t last_finished() const { return last() - (newest_is_running_ ? 1 : 0); }

  const std::string& operator[](std::int64_t number) const {
    return commands_[static_cast<std::size_t>(number - dropped_ - 1)];
  }

 private:
  std::int64_t capacity() const;
  int save(std::string_view command) const;

  State& state_;
  std::vector<std::string> commands_;
  std::int64_t dropped_ = 0;
  bool newest_is_running_ = false;
  bool has_only_returns_ = false;  // As the line ends of the file that was loaded.
};

}  // namespace spry::state
