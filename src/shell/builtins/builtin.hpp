#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "base/buffer.hpp"
#include "shell/io/report.hpp"
#include "shell/io/table.hpp"
#include "shell/state/state.hpp"
#include "shell/syntax/special_builtins.hpp"

namespace spry::expand {
class Expander;
}

namespace spry::builtins {

/// argv, with the name first. Each is followed by a NUL.
using Arguments = std::span<const std::string_view>;

/// A special built-in that fails returns Flow::error, after reporting why.
struct Result {
  // NOLINTNEXTLINE(google-explicit-constructor)
  Result(int exit_status, state::Flow next_flow = state::Flow::next)
      : status(exit_status), flow(next_flow) {}

  int status;
  state::Flow flow;
};

/// The command of `exec`, and what bash's options say about it.
struct Replacement {
  Arguments command;
  std::optional<std::string_view> own_name = {};  // Its argv[0], followed by a NUL.
  bool has_no_environment = false;
};

/// What built-ins need from the evaluator.
class Evaluator {
 public:
  /// Runs commands in the current shell, for `eval` and `fc`.
  virtual Result evaluate(std::string_view text) = 0;

  /// Runs a dot script. Empty, with errno set, if it cannot be opened. `arguments` are only for
  /// its frame: they do not become the parameters.
  virtual std::optional<Result> source(const char* path, Arguments arguments) = 0;

  /// In bash, follows the report that a dot script cannot be opened: runs the trap on RETURN.
  virtual Result end_failed_source() = 0;

  /// Runs the traps for the signals that have cut a read short.
  virtual Result run_traps() = 0;

  /// For `exec` with a command. Returns only if that fails, or in an in-process subshell.
  virtual Result replace_shell(const Replacement& replacement) = 0;

  /// Call before changing the process in a way that State cannot undo: limits, signal
  /// dispositions, job control. Gives the innermost subshell a process of its own, if it has none.
  /// The parent unwinds from here with an exception, and so does a subshell whose fork fails.
  virtual void detach(const char* reason) = 0;

  /// The same for every enclosing subshell, before sending a signal that could reach them.
  virtual void detach_all(const char* reason) = 0;

 protected:
  ~Evaluator() = default;
};

struct Context {
  state::State& state;
  io::Table& io;
  Evaluator& evaluator;
  expand::Expander& expander;

  /// Standard output. It is empty on entry; `invoke` writes it, and reports a failure.
  Buffer& out;

  /// The running built-in, as it was named.
  std::string_view name;

  /// Its words as they were written; empty where no command of the script runs it.
  std::span<const syntax::Word> words = {};

  /// Writes `out`, then reports "name: " and the pieces.
  void complain(io::Pieces pieces);
};

struct Builtin {
  enum Trait : std::uint8_t {
    declares = 2,     // Arguments of the form name=value are expanded as assignments.
    is_exec = 4,      // Its redirections last, and its assignments are exported.
    is_command = 8,   // The evaluator runs `command [-p] name ...` itself, and leaves us the rest.
    is_test = 16,     // The evaluator has shortcuts for the common forms.
    is_local = 32,    // Runs in its caller's variable scope.
    is_builtin = 64,  // The evaluator runs `builtin name ...` itself, and leaves us the rest.
    needs_prompt = 128,  // A POSIX script does not see it.
  };

  using Entry = Result (*)(Context&, Arguments);

  bool has(Trait trait) const { return (traits & trait) != 0; }

  /// Null if the running dialect lacks it.
  Entry in(const state::State& state) const {
    return state.rules->dialect == syntax::Dialect::posix ? in_posix : in_bash;
  }

  bool is_special(const state::State& state) const {
    return is_listed_as_special && (has(is_local) ? state.rules->local_is_special
                                                  : state.rules->special_builtins_are_strict);
  }

  /// Its place in Settings::disabled_builtins.
  std::uint64_t bit() const;

  bool is_enabled(const state::State& state) const {
    if (has(needs_prompt) && state.history == nullptr &&
        state.rules->dialect == syntax::Dialect::posix)
      return false;
    return in(state) != nullptr &&
           (state.disabled_builtins == 0 || (state.disabled_builtins & bit()) == 0);
  }

  std::string_view name;
  Entry in_posix;
  Entry in_bash;
  std::uint8_t traits = 0;
  bool is_listed_as_special = syntax::is_special_builtin(name);
};

/// Those of every dialect, sorted by name.
std::span<const Builtin> all();

/// Null if no dialect has one of that name.
const Builtin* find(std::string_view name);

/// Null unless the name would run one now.
inline const Builtin* find_enabled(const state::State& state, std::string_view name) {
  const Builtin* builtin = find(name);
  return builtin != nullptr && builtin->is_enabled(state) ? builtin : nullptr;
}

/// Runs it and writes its output. `context.out` is empty afterwards, even after an exception.
Result invoke(const Builtin& builtin, Context& context, Arguments arguments);

}  // namespace spry::builtins
