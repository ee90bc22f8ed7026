#pragma once

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstddef>
#include <string_view>

/// Which calls of the system's shells Spry takes under SPRY_ADOPT=1. Nothing here allocates or
/// throws, since it also runs between a vfork and its exec.
namespace spry::spawn {

constexpr std::string_view last_name(std::string_view path) {
  path.remove_prefix(path.rfind('/') + 1);
  return path;
}

/// Spry is started with this before its path when it stands in for the interpreter of a `#!` line.
/// The kernel would then have named the process after the script.
constexpr std::string_view interpreter_mark = "/./.";

inline bool is_file_at(const struct stat& status, const char* path) {
  struct stat other {};
  return stat(path, &other) == 0 && other.st_dev == status.st_dev && other.st_ino == status.st_ino;
}

inline bool is_system_bash(const struct stat& status) {
  return is_file_at(status, "/bin/bash") || is_file_at(status, "/usr/bin/bash");
}

/// Whether the file is the system's sh or bash, and `own_name`, its argv[0], says which.
inline bool is_system_shell(std::string_view path, const struct stat& status,
                            std::string_view own_name) {
  const std::string_view name = last_name(path);
  if (name != last_name(own_name)) return false;
  return name == "sh" ? is_file_at(status, "/bin/sh") : name == "bash" && is_system_bash(status);
}

/// Whether Spry does all that the shell's arguments ask for. `words` leaves out argv[0].
template <typename Words>
bool takes_arguments(const Words& words) {
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string_view word = words[i];
    if (word == "--" || word == "-" || (!word.starts_with('-') && !word.starts_with('+')))
      return true;
    if (word.starts_with("--")) {
      if (word != "--norc" && word != "--noprofile" && word != "--posix" && word != "--login")
        return false;
    } else if (word.find_first_not_of("abcefhklmnopstuvxBCEOPT", 1) != std::string_view::npos) {
      return false;
    } else if (word.find_first_of("oO") != std::string_view::npos) {
      ++i;
    }
  }
  // With no script and no command it may prompt.
  return isatty(STDERR_FILENO) == 0;
}

}  // namespace spry::spawn
