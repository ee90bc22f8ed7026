#include "with/diversion.hpp"

#include <alloca.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstdlib>
#include <cstring>
#include <span>

#include "spawn/adoption.hpp"
#include "spawn/candidates.hpp"
#include "spawn/shebang.hpp"
#include "sys/raw.hpp"

namespace spry::with {
namespace {

using Start = FunctionRef<bool(const char*, char* const*)>;

// More would not fit on a small thread's stack.
constexpr std::size_t most_arguments = 4096;

std::span<char* const> words_of(char* const* list) {
  std::size_t count = 0;
  while (list[count] != nullptr) ++count;
  return {list, count};
}

/// `start` ends in `=`. Null if there is no such entry.
const char* value_in(char* const* environment, std::string_view start) {
  for (const char* entry : words_of(environment)) {
    if (std::strncmp(entry, start.data(), start.size()) == 0) return entry + start.size();
  }
  return nullptr;
}

bool is_program(const char* path, struct stat& status) {
  return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

bool is_adopted(const char* path, const struct stat& status, char* const* argv) {
  return spawn::is_system_shell(path, status, argv[0]) &&
         spawn::takes_arguments(words_of(argv + 1));
}

/// Makes a string of `piece`, which lies in `text`.
char* cut_out(char* text, std::string_view piece) {
  char* const start = text + (piece.data() - text);
  start[piece.size()] = '\0';
  return start;
}

bool start_as_interpreter(const char* spry, char* const* argv, Start start) {
  const std::size_t size = std::strlen(spry) + 1;
  if (*spry != '/' || size > PATH_MAX) return start(spry, argv);
  char* const path = static_cast<char*>(alloca(spawn::interpreter_mark.size() + size));
  std::copy_n(spry, size, std::ranges::copy(spawn::interpreter_mark, path).out);
  return start(path, argv);
}

bool divert_script(const char* path, char* const* argv, const char* spry, Start start) {
  char head[spawn::shebang_room];
  const int file = sys::raw_call(SYS_openat, AT_FDCWD, path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (file < 0) return false;
  const int size = sys::raw_retry(SYS_read, file, head, sizeof head);
  sys::raw_call(SYS_close, file);
  const auto line = spawn::parse_shebang({head, static_cast<std::size_t>(std::max(size, 0))});
  const std::span<char* const> arguments = words_of(argv + 1);
  if (!line || arguments.size() > most_arguments) return false;
  auto** const words = static_cast<char**>(alloca((arguments.size() + 4) * sizeof(char*)));
  char** next = words;
  *next++ = cut_out(head, line->interpreter);
  if (!line->argument.empty()) *next++ = cut_out(head, line->argument);
  *next++ = const_cast<char*>(path);
  *std::ranges::copy(arguments, next).out = nullptr;
  struct stat status {};
  return is_program(words[0], status) && is_adopted(words[0], status, words) &&
         start_as_interpreter(spry, words, start);
}

bool divert_file(const char* path, const struct stat& status, char* const* argv, const char* spry,
                 Start start) {
  if ((status.st_mode & (S_ISUID | S_ISGID)) != 0) return false;
  return is_adopted(path, status, argv) ? start(spry, argv)
                                        : divert_script(path, argv, spry, start);
}

bool find_and_divert(const Call& call, const char* spry, Start start) {
  struct stat status {};
  if (!call.searches || std::strchr(call.file, '/') != nullptr) {
    return is_program(call.file, status) && divert_file(call.file, status, call.argv, spry, start);
  }
  const char* list = std::getenv("PATH");
  spawn::PathCandidates candidates(list != nullptr ? list : "/bin:/usr/bin", call.file);
  while (const char* path = candidates.next()) {
    if (is_program(path, status)) return divert_file(path, status, call.argv, spry, start);
  }
  return false;
}

}  // namespace

bool divert(const Call& call, Start start) {
  if (call.file == nullptr || call.envp == nullptr || call.argv == nullptr ||
      call.argv[0] == nullptr)
    return false;
  const char* adopts = value_in(call.envp, "SPRY_ADOPT=");
  const char* spry = value_in(call.envp, "SPRY_SHELL=");
  if (adopts == nullptr || std::strcmp(adopts, "1") != 0 || spry == nullptr) return false;
  const int error = errno;
  const bool has_started = find_and_divert(call, spry, start);
  errno = error;
  return has_started;
}

}  // namespace spry::with
