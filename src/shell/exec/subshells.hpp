#pragma once

#include <sys/types.h>

#include <cstdint>
#include <new>

#include "base/function_ref.hpp"
#include "shell/io/table.hpp"
#include "shell/state/state.hpp"

namespace spry::exec {

/// Where a new process stands with respect to jobs.
struct Placement {
  pid_t group = -1;  // -1 stays in ours, and 0 starts a new one.
  int terminal = -1;
  bool ignores_interrupts = false;  // As a background job does without job control.
};

constexpr const char* shortcut_is_off = "SPRY_DISABLE, or a trap on SIGCHLD";

struct SubshellSpec {
  io::Channel* input = nullptr;
  io::Channel* output = nullptr;
  /// Or the ends of real pipes, which it takes.
  io::StreamRef* input_end = nullptr;
  io::StreamRef* output_end = nullptr;
  /// Other commands are meant to run beside it, so it may not keep them waiting.
  bool is_hurried = false;
  /// Asks whether those are all shell code, so that a short wait for a child costs less than a fork
  /// would. Null unless its parent waits for it, and so can relay that child's status.
  const FunctionRef<bool()>* others_run_in_shell = nullptr;
  /// It belongs to a job, so only a program started at its very end can stand in for a fork.
  bool needs_process = false;
  /// It must leave a process behind even if it fails early, since $! names one.
  bool is_background = false;
  /// Its parent runs shell code beside it, so if it needs a process, the parent does too.
  bool needs_own_parent = false;
  /// It stands for a utility's own process, which the profile counts elsewhere.
  bool is_utility = false;
  /// An error may undo the redirections around it. See Exits.
  bool keeps_outer_streams = false;
  bool reads_nothing = false;
  bool closes_coprocess = false;
  /// If set, it forks at once, for this reason.
  const char* fork_reason = nullptr;
  Placement placement = {};
};

class Subshells;
struct ShellCall;

/// One open subshell. While it lives, changes to the state and the descriptors are undoable.
class Level {
 public:
  Level(Subshells& subshells, const SubshellSpec& spec);
  Level(const Level&) = delete;
  Level& operator=(const Level&) = delete;
  ~Level();

  const SubshellSpec& spec() const { return spec_; }
  bool owns_process() const { return owns_process_; }

  /// The process that carries on its work, once there is one.
  pid_t successor = 0;

 private:
  friend class Subshells;

  void inherit();

  Subshells& subshells_;
  const SubshellSpec& spec_;
  Level* outer_;
  Level* inner_ = nullptr;
  Level* shell_ = nullptr;                 // The nearest around it that is a nested shell.
  Level* outermost_ = nullptr;             // Among the levels that share this one's process.
  Level* outermost_hurried_ = nullptr;     // Likewise.
  Level* outermost_detachable_ = nullptr;  // Likewise.
  state::Checkpoint checkpoint_;
  io::Table::LevelMark descriptors_;
  io::Table::LevelMark outer_descriptors_;
  std::uint32_t depth_;
  std::size_t children_mark_;
  std::int64_t first_seen_busy_ = 0;
  int running_children_ = 0;
  pid_t pid_ = 0;                    // Of a nested shell that has a process.
  const ShellCall* call_ = nullptr;  // Of a nested shell, until the process has its title.
  bool is_shell_ = false;
  bool owns_process_ = false;
  bool has_let_output_pass_ = false;
  bool is_watched_ = false;  // Others may know that it has begun, so the witness must stay.
};

/// Thrown to leave a level from any depth, with no further effects: it has forked and the child
/// carries on, or it has ended as a process would by a signal.
struct Unwind {
  Level* level;
  int wait_status;
};

/// Keeps the stack of in-process subshells, and gives them processes when they need them.
///
/// Children cannot be handed to another process, so a level with running children cannot detach,
/// and neither can those around it. A hurried level might have to at any time, so it detaches
/// before any child is made inside it, unless that child's status can be relayed.
///
/// A signal that the shell catches would kill forked subshells if it was sent to the whole group.
/// So before a level does anything that could prompt one, it gets a witness or else a process. One
/// that comes earlier cannot be told from one that came before the subshell began.
class Subshells final : public io::Scheduler {
 public:
  Subshells(state::State& state, io::Table& io) : state_(state), io_(io) {}

  /// Null unless the running command is in an in-process subshell.
  Level* innermost() const { return state_.is_undoable() ? top_ : nullptr; }

  /// Whether the running command is inside a command substitution.
  bool is_in_substitution() const;

  /// Whether the innermost subshell that is no substitution is a `( )`.
  bool is_in_parentheses() const;

  /// Binds the level's pipes, and forks if its spec says so. False in the parent of such a fork.
  bool start(Level& level);

  /// These return in the child, and unwind the parent. If the fork fails, the subshell ends.
  void detach_innermost(const char* reason);
  void detach_enclosing(const char* reason);
  void detach_all(const char* reason);

  /// Makes the innermost subshell a nested shell. Its `$$` must be a pid of its own, so it detaches
  /// when that is read, and before anything inside it makes that impossible.
  void begin_shell(const ShellCall& call) {
    top_->is_shell_ = true;
    top_->call_ = &call;
  }

  /// Call when a script may be about to look at its shell's process. If that is a nested shell's
  /// own, it gets that shell's name and arguments.
  [[gnu::cold]] void entitle_process();

  /// `$$` in a nested shell.
  pid_t shell_pid(const char* reason = "a nested shell reads $$");

  bool is_in_nested_shell() const { return nested_shell() != nullptr; }

  /// Call before running anything but a program.
  void before_shell_code() {
    if (top_ != nullptr && top_->spec_.needs_process && !top_->owns_process_) [[unlikely]] {
      detach(*top_, "a job runs shell code");
    }
  }

  /// Call before making a child. `replaced` is the level that ends by starting it, or null.
  void before_child(const Level* replaced);

  bool is_hurried() const { return innermost() != nullptr && top_->outermost_hurried_ != nullptr; }

  /// For how many milliseconds the hurried levels can wait for a child before they give way; 0 if
  /// there are none, or they cannot.
  int patience_for_child();

  /// Call now and then during long work.
  void share_time();

  /// The same for a utility's long work, in which nothing else would notice signals or captures.
  void keep_up();

  int patience() noexcept override;
  void give_way() override;
  void before_effect() override;
  [[gnu::cold]] void before_message(std::uint64_t birth) override;
  bool make_killable() override;
  void notice_signals() override;
  void need_own_process() override {
    detach_innermost("a subshell uses a file that depends on its process");
  }
  [[noreturn]] void end_by_signal(int signal) override;
  int write_from_child(int descriptor, std::string_view bytes) override;
  int feed_from_child(int descriptor, std::string_view bytes) noexcept override;

  /// While it lives, the running subshell has children and so cannot detach.
  class Pin {
   public:
    explicit Pin(Subshells& subshells) : level_(subshells.innermost()) {
      if (level_ != nullptr) ++level_->running_children_;
    }
    Pin(const Pin&) = delete;
    Pin& operator=(const Pin&) = delete;
    ~Pin() {
      if (level_ != nullptr) --level_->running_children_;
    }

   private:
    Level* level_;
  };

 private:
  friend class Level;

  /// The innermost, or null.
  Level* nested_shell() const { return top_ == nullptr || top_->is_shell_ ? top_ : top_->shell_; }

  void detach(Level& level, const char* reason);
  bool fork_level(Level& level, const char* reason, int tries = 1);
  void become(Level& level);
  void give_pid_to_shell_of(const Level& level, bool goes_on_there);
  void watch(Level& level);
  void give_parent_a_process(Level& level);
  pid_t start_writer(int descriptor, std::string_view bytes) noexcept;

  state::State& state_;
  io::Table& io_;
  Level* top_ = nullptr;
  bool is_reporting_ = false;
};

}  // namespace spry::exec
