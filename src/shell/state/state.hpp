#pragma once

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "shell/state/commands.hpp"
#include "shell/state/flow.hpp"
#include "shell/state/jobs.hpp"
#include "shell/state/settings.hpp"
#include "shell/state/variables.hpp"

namespace spry::state {

class History;

/// Everything that a subshell gets a copy of, apart from descriptors. Whatever is changed through
/// this class while a Checkpoint lives is undone when it dies.
class State : public Settings {
  std::uint32_t subshell_depth_ = 0;  // First, because `jobs` refers to it.

 public:
  State() : variables(*this), commands(search_generation), jobs(subshell_depth_, options, rules) {}

  /// How many subshells enclose the running command, forked or not.
  std::uint32_t subshell_depth() const { return subshell_depth_; }

  /// Whether the running command is in a subshell that shares its parent's process.
  bool is_undoable() const { return subshell_depth_ > process_depth_; }

  /// Says that the subshell at `depth` now has this process to itself.
  void take_over_process(std::uint32_t depth);

  /// A trap on SIGCHLD counts children, so while there is one every child is real.
  Shortcuts shortcuts() {
    const Shortcuts& chosen = variables.shortcuts();
    if (traps.action(SIGCHLD) == nullptr) [[likely]]
      return chosen;
    Shortcuts left = chosen;
    left.subshell = left.pipeline = left.utilities = left.nested = false;
    return left;
  }

  /// For the profiler, once a shortcut has been found off.
  const char* why_shortcuts_are_off();

  /// Acts on the way in which a foreground job has ended or stopped, and takes its status.
  Flow follow_job(const Jobs::Outcome& outcome);

  /// Goes back to the options of `set` as they were, for `local -`.
  void restore_options(const Options& saved) {
    if (rules->has_special_variables && options.has(Option::ignoreeof) &&
        !saved.has(Option::ignoreeof))
      variables.unset(variables["IGNOREEOF"]);
    options.restore_from(saved);
    follow_posix_option();
  }

  /// Call after bash's `posix` option may have changed.
  void follow_posix_option() {
    if (rules != &posix_rules)
      rules = options.has(Option::posix) ? &bash_posix_mode_rules : &bash_rules;
  }

  /// These copy what they are given into `recent`.
  void record_last_argument(std::string_view text) {
    recent_storage().last_argument.clear();
    extend_last_argument(text);
  }
  void extend_last_argument(std::string_view text) {
    Buffer& storage = recent_storage().last_argument;
    storage.append(text);
    recent.last_argument = storage.view();
  }
  void record_pipeline(std::span<const Process> stages);
  void record_stages(std::span<const int> earlier, int last) {
    std::vector<int>& storage = recent_storage().earlier_stages;
    storage.assign(earlier.begin(), earlier.end());
    recent.earlier_stages = storage;
    recent.last_stage = last;
  }

  bool is_in_subshell() const { return subshell_depth_ > shell_depth; }
  bool shares_process_with_parent_shell() const { return shell_depth > process_depth_; }
  bool expands_aliases() const {
    return rules->aliases_always_expand || options.has(Shopt::expand_aliases);
  }

  /// Whether a function or a dot script is running.
  bool can_return() const { return frame != nullptr && frame->kind != Frame::Kind::main; }

  mode_t umask();
  void set_umask(mode_t mask);

  Birth birth;
  Variables variables;
  Commands commands;
  Jobs jobs;
  History* history = nullptr;  // Only a shell that prompts has one.

  /// The file whose commands are running, for messages; empty at a prompt.
  std::string_view origin;

  /// Goes with Flow::break_loop and Flow::continue_loop; from 1 to `loops.depth`.
  std::uint32_t loops_to_leave = 0;

 private:
  friend class Checkpoint;

  struct RecentStorage {
    Buffer last_argument;
    std::vector<int> earlier_stages;
  };

  RecentStorage& recent_storage() {
    if (subshell_depth_ >= recent_storage_.size()) [[unlikely]]
      recent_storage_.resize(subshell_depth_ + 1);
    return recent_storage_[subshell_depth_];
  }

  std::vector<RecentStorage> recent_storage_;  // By subshell depth, so that none need be undone.
  std::uint32_t process_depth_ = 0;
  std::optional<mode_t> umask_;             // Empty until it is first needed.
  std::optional<mode_t> umask_to_restore_;  // Set once the innermost subshell has changed it.
};

/// A subshell's lifetime, as far as State is concerned. Making one takes constant time.
class Checkpoint {
 public:
  explicit Checkpoint(State& state);
  Checkpoint(const Checkpoint&) = delete;
  Checkpoint& operator=(const Checkpoint&) = delete;
  ~Checkpoint();

 private:
  State& state_;
  Settings settings_;
  std::optional<mode_t> outer_umask_to_restore_;
  std::size_t scope_;
  Variables::Mark variables_mark_;
  std::size_t commands_mark_;
};

}  // namespace spry::state
