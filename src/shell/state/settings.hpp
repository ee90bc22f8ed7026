#pragma once

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>

#include "base/arena.hpp"
#include "base/ref.hpp"
#include "shell/state/aliases.hpp"
#include "shell/state/command_traps.hpp"
#include "shell/state/completions.hpp"
#include "shell/state/directory.hpp"
#include "shell/state/directory_stack.hpp"
#include "shell/state/frames.hpp"
#include "shell/state/options.hpp"
#include "shell/state/recent.hpp"
#include "shell/state/rules.hpp"
#include "shell/state/traps.hpp"

namespace spry::state {

/// Where `getopts` is. As in dash it belongs to the parameters, so each function call has its own.
struct GetoptsCursor {
  std::uint32_t index = 1;   // OPTIND; 0 once that has been assigned, so it must be read again.
  std::uint32_t offset = 0;  // Of the next letter in argument `index - 1`; 0 between arguments.
};

/// The loops that enclose the running command, within its function.
struct Loops {
  std::uint32_t depth = 0;
  std::uint32_t outside_subshell = 0;
};

/// The texts that this very shell or subshell is running: evals, dot scripts, traps, and its own -c
/// string or substitution. bash's ways of leaving a command depend on them.
struct Texts {
  std::uint32_t depth = 0;
  bool is_substitution = false;
};

/// A body whose last program bash runs in the place of a substitution's process.
struct FinalBody {
  const syntax::Node* commands = nullptr;
  std::uint32_t call_depth = 0;
  bool is_of_function = false;
};

/// Which jobs bash's `jobs` lists.
struct JobView {
  std::uint32_t least_depth = 0;  // Those of outer subshells are hidden.
  bool hides_ended = false;       // Except the one that `$!` names.
};

/// $1 and onwards.
class Parameters {
 public:
  Parameters() = default;

  /// Uses `items` where they are. Each is followed by a NUL.
  explicit Parameters(std::span<const std::string_view> items) : items_(items) {}

  static Parameters copy_of(std::span<const std::string_view> items);

  std::span<const std::string_view> items() const { return items_; }

  void shift(std::size_t count) {
    items_ = items_.subspan(count);
    cursor = {};
  }

  GetoptsCursor cursor;

 private:
  struct Storage : Counted {
    explicit Storage(std::size_t size) : arena(size) {}
    Arena arena;
  };

  std::span<const std::string_view> items_;
  Ref<Storage> storage_;
};

/// What is fixed when a shell starts, so that its subshells need no copy.
struct Birth {
  std::string_view imported_ps4;    // As it came from the environment.
  std::string_view command_string;  // The operand of -c.
  std::size_t outermost_scope = 0;  // Of variables.
};

/// The settings that own nothing, and so are copied as one block.
struct PlainSettings {
  const Rules* rules = &posix_rules;
  Options options;
  std::optional<Options> options_to_restore;  // Set by `local -`, for when the function returns.
  int status = 0;                             // $?
  int status_before_command = 0;              // In bash, `$?` when the running command began.
  int status_before_trap = -1;  // What a plain `exit` gives in a trap action; -1 outside one.
  std::uint32_t line = 0;
  pid_t background_pid = 0;               // $!; 0 while unset.
  pid_t shell_pid = 0;                    // $$; 0 in a nested shell.
  std::string_view shell_name;            // $0
  std::uint64_t search_generation = 1;    // Remembered locations hold while this stays the same.
  std::uint64_t disabled_builtins = 0;    // By their places in the table.
  signals::Set running_traps = 0;         // Those that may not interrupt their own actions.
  const Frame* frame = nullptr;           // The innermost.
  const Frame* subshell_frame = nullptr;  // The innermost when this subshell began.
  const void* whole_stage = nullptr;      // The node that this stage or job runs.
  FinalBody final_body;
  Texts texts;
  Loops loops;
  JobView job_view;

  std::uint32_t shell_depth = 0;       // The subshell depth at which this shell started.
  std::uint32_t call_depth = 0;        // Functions, dot scripts, evals and traps under way.
  std::uint32_t trap_call_depth = 0;   // `call_depth` directly inside a trap's action.
  int trace_depth = 0;                 // Evals, dot scripts, traps and substitutions under way.
  std::uint32_t redirected_calls = 0;  // Functions and built-ins under way with redirections.

  std::optional<std::uint8_t>
      status_after_error;   // Of this subshell, if bash fixes it; also for `set -e`.
  bool is_exiting = false;  // Its EXIT trap has begun.
  bool skips_exit_trap = false;
  bool has_started_jobs = false;  // In this very shell or subshell.
  bool controls_jobs = false;     // `set -m` is in force, and was set in this very shell.
  bool jobs_keep_input = false;   // See Pipelines::enter_stage.
  bool in_function = false;
  bool is_inside_text = false;  // This shell, or one that it is a subshell of, is running a text.
  bool is_in_tested_text = false;  // Of an eval or a dot script, where bash suspends `set -e`.
  bool is_in_tested_substitution = false;
};
static_assert(sizeof(PlainSettings) < 256, "GCC would copy it with a slow string instruction");
static_assert(std::is_trivially_copyable_v<PlainSettings>);

/// The state that is small enough, or shared enough, for a subshell to copy whole on entry.
/// Anything here may be changed freely, and is put back when the subshell ends.
struct Settings : PlainSettings {
  Settings() = default;
  Settings(const Settings&) = default;
  Settings& operator=(const Settings&) = delete;
  /// Inlined, so that destroying the source then costs nothing.
  [[gnu::always_inline]] Settings& operator=(Settings&&) = default;

  Parameters parameters;
  Aliases aliases;
  Traps traps;
  CommandTraps command_traps;
  Directory directory;
  DirectoryStack directory_stack;
  Completions completions;
  Recent recent;
};

}  // namespace spry::state
