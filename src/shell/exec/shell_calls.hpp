#pragma once

#include <sys/stat.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "shell/exec/parts.hpp"
#include "shell/state/search.hpp"

namespace spry::exec {

/// A command that would start a shell which Spry is, or may stand in for.
struct ShellCall {
  Arguments argv;                // As that shell would get them.
  bool is_adopted = false;       // Spry's own path must start it, as when it names the system's sh.
  std::string_view script = {};  // If the kernel would name the process after it.
  std::string_view program = {};  // The path that the command has named.
};

/// The name under which Spry speaks the running dialect, for a script that has no `#!` line.
inline const char* name_for_own_dialect(const state::State& state) {
  return state.rules->dialect == syntax::Dialect::bash ? "bash" : "sh";
}

/// The program that starts this shell anew; empty if /proc does not say.
std::string path_of_spry();

/// Finds out which commands those are.
class ShellFinder {
 public:
  /// Results go in `arena`.
  ShellFinder(state::State& state, Arena& arena) : state_(state), arena_(arena) {}

  std::optional<ShellCall> find(Arguments arguments, const state::Location& location,
                                bool sees_system_shells);

  /// The same shell, in the same dialect, with another argv[0].
  ShellCall renamed(const ShellCall& call, std::string_view own_name);

  /// The program to start for an adopted call; empty if it cannot be found.
  const std::string& own_path();

 private:
  struct Identity {
    dev_t device = 0;
    ino_t inode = 0;
    bool operator==(const Identity&) const = default;
  };

  static Identity identity_of(const struct stat& status) { return {status.st_dev, status.st_ino}; }
  Identity identity_of(const char* path) const;
  bool may_run(const char* path, const struct stat& status) const;
  std::optional<ShellCall> call_of_program(const char* path, const struct stat& status,
                                           Arguments head, Arguments rest);
  std::optional<ShellCall> call_of_script(const char* path, std::string_view text,
                                          Arguments arguments);
  Arguments joined(std::initializer_list<Arguments> lists);

  state::State& state_;
  Arena& arena_;
  std::optional<std::string> own_path_;
  Identity own_;
  bool sees_system_shells_ = false;
  std::array<std::uint32_t, 32> machine_code_{};  // Hashes of paths not worth another look.
};

}  // namespace spry::exec
