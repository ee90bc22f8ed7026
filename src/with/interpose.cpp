// libc's exec and spawn functions, which first see whether Spry should run instead.

#include <alloca.h>
#include <dlfcn.h>
#include <spawn.h>
#include <unistd.h>

#include <atomic>
#include <cstdarg>

#include "spry/spry.h"
#include "with/diversion.hpp"

namespace {

using spry::with::Call;
using spry::with::divert;

/// The function that a name would have meant without this library.
template <typename Function>
class Next {
 public:
  constexpr explicit Next(const char* name) : name_(name) {}

  Function* get() {
    if (function_ == nullptr) function_ = reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name_));
    return function_;
  }

 private:
  const char* name_;
  std::atomic<Function*> function_ = nullptr;
};

using Handler = void (*)();
using Exec = int(const char*, char* const*, char* const*);
using Spawn = int(pid_t*, const char*, const posix_spawn_file_actions_t*, const posix_spawnattr_t*,
                  char* const*, char* const*);

constinit Next<Exec> next_execve("execve");
constinit Next<Exec> next_execvpe("execvpe");
constinit Next<Spawn> next_spawn("posix_spawn");
constinit Next<Spawn> next_spawnp("posix_spawnp");
constinit Next<void(void*)> next_register_cleanup("__pthread_register_cancel");
constinit Next<void(void*)> next_unregister_cleanup("__pthread_unregister_cancel");

/// Once the program has asked a spawn to change directory, a relative path may mean any file.
constinit std::atomic<bool> spawns_change_directory = false;

// dlsym takes a lock, which a child of vfork or of a threaded parent must not.
[[gnu::constructor]] void find_exec_functions() {
  next_execve.get();
  next_execvpe.get();
}

int exec(const Call& call) {
  divert(call, [&](const char* spry, char* const* argv) {
    return next_execve.get()(spry, argv, call.envp) == 0;
  });
  return (call.searches ? next_execvpe : next_execve).get()(call.file, call.argv, call.envp);
}

/// For execl and its kin. An environment follows the null pointer if `has_environment`.
int exec_list(const char* file, const char* first, va_list rest, bool searches,
              bool has_environment) {
  std::size_t count = 1;
  va_list counted;
  va_copy(counted, rest);
  for (const char* word = first; word != nullptr; word = va_arg(counted, const char*)) ++count;
  va_end(counted);
  auto** const argv = static_cast<char**>(alloca(count * sizeof(char*)));
  argv[0] = const_cast<char*>(first);
  for (std::size_t i = 1; i < count; ++i) argv[i] = va_arg(rest, char*);
  return exec({file, argv, has_environment ? va_arg(rest, char**) : environ, searches});
}

int spawn(const Call& call, pid_t* pid, const posix_spawn_file_actions_t* actions,
          const posix_spawnattr_t* attributes) {
  const auto start = [&](const char* spry, char* const* argv) {
    return next_spawn.get()(pid, spry, actions, attributes, argv, call.envp) == 0;
  };
  const bool is_certain = actions == nullptr || !spawns_change_directory || call.file[0] == '/';
  if (is_certain && divert(call, start)) return 0;
  return (call.searches ? next_spawnp : next_spawn)
      .get()(pid, call.file, actions, attributes, call.argv, call.envp);
}

template <typename Place>
int add_change_of_directory(const char* name, posix_spawn_file_actions_t* actions, Place place) {
  spawns_change_directory = true;
  return Next<int(posix_spawn_file_actions_t*, Place)>(name).get()(actions, place);
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's are reserved names.
extern "C" {

SPRY_API int execve(const char* path, char* const argv[], char* const envp[]) noexcept {
  return exec({path, argv, envp});
}
SPRY_API int execv(const char* path, char* const argv[]) noexcept {
  return exec({path, argv, environ});
}
SPRY_API int execvp(const char* file, char* const argv[]) noexcept {
  return exec({file, argv, environ, true});
}
SPRY_API int execvpe(const char* file, char* const argv[], char* const envp[]) noexcept {
  return exec({file, argv, envp, true});
}

SPRY_API int execl(const char* file, const char* first, ...) noexcept {
  va_list rest;
  va_start(rest, first);
  const int result = exec_list(file, first, rest, false, false);
  va_end(rest);
  return result;
}

SPRY_API int execlp(const char* file, const char* first, ...) noexcept {
  va_list rest;
  va_start(rest, first);
  const int result = exec_list(file, first, rest, true, false);
  va_end(rest);
  return result;
}

SPRY_API int execle(const char* file, const char* first, ...) noexcept {
  va_list rest;
  va_start(rest, first);
  const int result = exec_list(file, first, rest, false, true);
  va_end(rest);
  return result;
}

SPRY_API int posix_spawn(pid_t* pid, const char* path, const posix_spawn_file_actions_t* actions,
                         const posix_spawnattr_t* attributes, char* const argv[],
                         char* const envp[]) {
  return spawn({path, argv, envp}, pid, actions, attributes);
}

SPRY_API int posix_spawnp(pid_t* pid, const char* file, const posix_spawn_file_actions_t* actions,
                          const posix_spawnattr_t* attributes, char* const argv[],
                          char* const envp[]) {
  return spawn({file, argv, envp, true}, pid, actions, attributes);
}

SPRY_API int posix_spawn_file_actions_addchdir_np(posix_spawn_file_actions_t* actions,
                                                  const char* path) noexcept {
  return add_change_of_directory(__func__, actions, path);
}

SPRY_API int posix_spawn_file_actions_addfchdir_np(posix_spawn_file_actions_t* actions,
                                                   int directory) noexcept {
  return add_change_of_directory(__func__, actions, directory);
}

// glibc's headers call these, and a program on musl would not start for want of them.
void register_cleanup(void* frame) asm("__pthread_register_cancel");
void unregister_cleanup(void* frame) asm("__pthread_unregister_cancel");
int register_fork_handlers(Handler before, Handler parent, Handler child,
                           void* library) asm("__register_atfork");

void register_cleanup(void* frame) {
  if (auto* const next = next_register_cleanup.get()) next(frame);
}
void unregister_cleanup(void* frame) {
  if (auto* const next = next_unregister_cleanup.get()) next(frame);
}
int register_fork_handlers(Handler before, Handler parent, Handler child, void* library) {
  auto* const next = Next<int(Handler, Handler, Handler, void*)>("__register_atfork").get();
  if (next != nullptr) return next(before, parent, child, library);
  return Next<int(Handler, Handler, Handler)>("pthread_atfork").get()(before, parent, child);
}

// A program built with ASan would refuse to start behind any preloaded library.
SPRY_API const char* __asan_default_options() { return "verify_asan_link_order=0"; }
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
